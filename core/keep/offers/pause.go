package offers

import (
	"context"
	"errors"
	"fmt"
	"time"
)

// Pause has the listener leave, and keeps any other from serving until resume is called. It starts none again.
func Pause() (resume func(), err error) {
	ctx, cancel := context.WithTimeout(context.Background(), 15*time.Second)
	defer cancel()
	pairing, err := Pairing.Take(ctx)
	if errors.Is(err, context.DeadlineExceeded) {
		err = errors.New("another agent-state phone is running; end that first")
	}
	if err != nil {
		return nil, err
	}
	listening, err := Listening.Take(ctx)
	if err != nil {
		_ = pairing.Close()
		return nil, fmt.Errorf("wait for the program that listens to the phone: %w", err)
	}
	return func() {
		_ = pairing.Close()
		_ = listening.Close()
	}, nil
}
