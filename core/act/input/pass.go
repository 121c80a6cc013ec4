package input

import (
	"context"
	"errors"
	"time"

	"tmux-agent-state/core"
	"tmux-agent-state/tmux"
)

// passesIn is how long a person's key may wait for its turn. Later, it might land on a screen that they have not seen.
const passesIn = time.Second

// Stroke is one thing that a person has typed: a key by its name in tmux, some letters, or a paste.
type Stroke struct{ Key, Letters, Paste string }

// Watch returns the pane as it is now, or says why a person's keys would not reach the agent that was there at first.
func (t Target) Watch(ctx context.Context, first core.Pane) (Sight, error) {
	seen, err := t.Capture(ctx)
	if err != nil {
		return seen, orGone(ctx, err)
	}
	return seen, t.typist().takesKeys(first, seen)
}

func (t typist) takesKeys(first core.Pane, seen Sight) error {
	switch err := t.unreachable(seen); {
	case err != nil:
		return err
	case seen.Owner != first.Owner || seen.Agent != first.Agent || seen.PanePID != first.PanePID:
		return ErrGone
	case seen.Headless || seen.Reporter != core.FromAgent || seen.Owner == (core.ProcessID{}) && !seen.Remote():
		return errors.New("agent-state cannot tell that this agent reads the keyboard, so the keys might go to a shell")
	}
	return nil
}

// Pass hands a stroke to the agent that was in the pane at first, whatever its screen shows.
func (t Target) Pass(ctx context.Context, first core.Pane, stroke Stroke) error {
	waiting, cancel := context.WithTimeout(ctx, passesIn)
	defer cancel()
	lock, err := t.lock(waiting)
	if err != nil {
		return err
	}
	defer lock.Close()
	err = t.passOnce(ctx, first, stroke)
	if isStale(err) { // nothing was typed, and the key before may be what changed it
		return t.passOnce(ctx, first, stroke)
	}
	return err
}

func (t Target) passOnce(ctx context.Context, first core.Pane, stroke Stroke) error {
	seen, err := t.Watch(ctx, first)
	switch {
	case err != nil:
		return err
	case stroke.Key != "":
		return t.Press(ctx, seen, stroke.Key)
	case stroke.Paste != "":
		return t.Paste(ctx, seen, stroke.Paste)
	}
	return t.guarded(ctx, seen, "", nil, tmux.Command{"send-keys", "-t", t.ID, "-l", "--", stroke.Letters})
}
