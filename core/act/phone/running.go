package phone

import "context"

// running holds a goroutine for each key, as the function that ends it and waits for that.
type running[K comparable] map[K]func()

// keep starts and ends goroutines until there is one for each key that is wanted.
func (r running[K]) keep(wanted map[K]bool, run func(context.Context, K)) {
	for key, stop := range r {
		if !wanted[key] {
			stop()
			delete(r, key)
		}
	}
	for key, want := range wanted {
		if !want || r[key] != nil {
			continue
		}
		ctx, cancel := context.WithCancel(context.Background())
		ended := make(chan struct{})
		r[key] = func() {
			cancel()
			<-ended
		}
		go func() {
			defer close(ended)
			run(ctx, key)
		}()
	}
}
