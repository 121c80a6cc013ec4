package input

import (
	"cmp"
	"context"
	"errors"

	"tmux-agent-state/core"
	"tmux-agent-state/core/keep/store"
)

// Send waits until the agent is idle, types a prompt, and returns the number of the turn that this began. That is 0 for a
// command that began none. ctx bounds only the waiting: a prompt that has been pasted is seen through.
func (t Target) Send(ctx context.Context, text string) (turn int, err error) {
	seen, err := t.Capture(ctx)
	if err != nil {
		return 0, orGone(ctx, err)
	}
	if _, err = Prepare(t.Agents.Of(seen.Pane), text); err != nil && seen.State() != core.None {
		return 0, cmp.Or(t.typist().unreachable(seen), err)
	}
	for {
		if seen.State() == core.Working {
			if _, err = t.Wait(ctx); err != nil {
				return 0, err
			}
		}
		if turn, err = t.SendNow(ctx, text, sameAgent(seen.Pane)); !errors.Is(err, errBusy) {
			if err == nil && seen.Auto { // this is a word from the person, so the count starts afresh
				_ = t.Server.Exec(ctx, store.SetAutoState(t.ID, core.AutoState{}))
			}
			return turn, err
		}
		seen.Phase = core.PhaseWorking
	}
}

func sameAgent(first core.Pane) func(core.Pane) error {
	return func(now core.Pane) error {
		if now.Owner != first.Owner {
			return ErrGone
		}
		return nil
	}
}
