package input

import (
	"context"
	"errors"
	"fmt"
	"time"

	"tmux-agent-state/core"
	"tmux-agent-state/core/act/report"
	"tmux-agent-state/core/decide/state"
	"tmux-agent-state/core/keep/store"
)

// ErrIdle is Interrupt's answer when there is no turn to stop.
var ErrIdle = errors.New("the agent is idle, so no key was sent")

// Interrupt stops the agent's turn. It looks before each key, since two Escapes open a menu in an idle agent.
func (t Target) Interrupt(ctx context.Context) error {
	lock, err := t.lock(ctx)
	if err != nil {
		return err
	}
	defer lock.Close()
	seen, err := t.Capture(ctx)
	keys := t.Agents.Of(seen.Pane).Typing.Interrupt
	switch unfit := t.typist().unreachable(seen); {
	case err != nil:
		return orGone(ctx, err)
	case unfit != nil:
		return unfit
	case seen.TakesPrompt():
		return ErrIdle
	case len(keys) == 0 || seen.Reporter != core.FromAgent || seen.Headless:
		return fmt.Errorf("agent-state knows no key that would interrupt %s", seen.Name())
	case erasesDraft(t.Agents.Of(seen.Pane).Typing, seen.Screen):
		return fmt.Errorf("%s has a draft in its input box, which Ctrl+C would erase; send or clear that first", seen.Name())
	}
	err = t.noteStop(ctx, seen.Pane, core.At(time.Now()))
	if err != nil {
		return err
	}
	err = t.typist().pressUntilStopped(ctx, seen, keys)
	if err != nil {
		_ = t.noteStop(ctx, seen.Pane, 0) // the note lapses by itself too
	}
	return err
}

// erasesDraft reports whether the first key would empty the input box, and leave the turn running.
func erasesDraft(typing core.Typing, screen core.Capture) bool {
	if typing.Interrupt[0] != "C-c" || typing.Box == nil {
		return false
	}
	draft, _ := typing.Box(screen)
	return draft != ""
}

// noteStop comes before the keys, so that the turn's end is recorded as an interrupt however the agent shows it.
func (t Target) noteStop(ctx context.Context, seen core.Pane, at core.UnixMicro) error {
	return report.Change(ctx, t.Server, store.Request{Target: t.ID}, func(pane core.Pane, _ state.Moment) core.Record {
		if pane.TurnID() == seen.TurnID() && pane.State().Active() {
			pane.StopAsked = at
		}
		return pane.Record
	})
}

func (t typist) pressUntilStopped(ctx context.Context, seen Sight, keys []string) error {
	stopped := func(now Sight) bool {
		return !now.State().Active() || now.TakesPrompt() || now.TurnID() != seen.TurnID()
	}
	for range 2 { // in vim mode, the first Escape only leaves INSERT
		for _, key := range keys {
			if t.Press(ctx, seen, key) != nil {
				break // the state tells below whether that matters
			}
			time.Sleep(200 * time.Millisecond) // an Escape with a key close behind it is read as Alt
		}
		if _, err := t.poll(ctx, reactsIn, once(stopped)); !errors.Is(err, errNotInTime) {
			return err
		}
	}
	return fmt.Errorf("%s has not stopped; it may be in copy mode, or have another key for that", seen.Name())
}
