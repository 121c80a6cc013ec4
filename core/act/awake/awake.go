// Package awake keeps the machine from idle sleep.
package awake

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"runtime"
	"time"

	"tmux-agent-state/core"
)

const retryAfter = time.Minute

// holders returns the commands to try, in order. Each holds off sleep for as long as its cat runs. cat reads a pipe
// from this process, and so ends with it, however that ends.
func holders() [][]string {
	if runtime.GOOS == "darwin" {
		return [][]string{{"caffeinate", "-i", "cat"}}
	}
	inhibit := func(what string) []string {
		return []string{"systemd-inhibit", "--what=" + what, "--who=agent-state", "--why=Auto-continue is on", "cat"}
	}
	// A desktop may keep its own idle timer, which only "sleep" stops. A remote session may not be allowed to ask for that.
	return [][]string{inhibit("idle:sleep"), inhibit("idle")}
}

// Keep holds off sleep until ctx ends. The channel gets nil when that has begun, and the reason when it cannot be done.
func Keep(ctx context.Context) <-chan error {
	news := make(chan error)
	tell := func(err error) {
		select {
		case news <- err:
		case <-ctx.Done():
		}
	}
	go func() {
		for ctx.Err() == nil {
			var err error
			for _, holder := range holders() {
				err = hold(ctx, holder, func() { tell(nil) })
			}
			tell(err)
			select {
			case <-time.After(retryAfter):
			case <-ctx.Done():
			}
		}
	}()
	return news
}

// hold runs a holder, calls began once it is in force, and returns why it has ended.
func hold(ctx context.Context, holder []string, began func()) error {
	var complaint bytes.Buffer
	command := exec.CommandContext(ctx, holder[0], holder[1:]...)
	command.Stderr = &complaint
	command.WaitDelay = time.Second
	input, err := command.StdinPipe()
	if err != nil {
		return err
	}
	output, err := command.StdoutPipe()
	if err != nil {
		return errors.Join(err, input.Close())
	}
	command.Cancel = input.Close
	err = command.Start()
	if errors.Is(err, exec.ErrNotFound) {
		return fmt.Errorf("%s is not installed", holder[0])
	}
	if err != nil {
		return err
	}
	// cat is started only once sleep is held off, so its echo is the proof.
	_, _ = input.Write([]byte{'\n'})
	echoed, _ := output.Read(make([]byte, 1))
	if echoed > 0 {
		began()
	}
	_ = command.Wait()
	return fmt.Errorf("%s: %s", holder[0], cmp.Or(core.SanitizeLine(complaint.String()), "it has ended"))
}
