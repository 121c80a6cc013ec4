package input

import (
	"context"

	"tmux-agent-state/core"
)

// WhileAtRest calls act with an agent that is between turns and has an empty input box, or has only asked its first
// question. Nothing else of ours types into the pane until act returns. The agent must be the launch of shown.
func (t Target) WhileAtRest(ctx context.Context, shown core.Pane, act func(core.Pane) error) error {
	lock, err := t.lock(ctx)
	if err != nil {
		return orGone(ctx, err)
	}
	defer lock.Close()
	seen, err := t.typist().atRest(ctx, shown)
	if err != nil {
		return orGone(ctx, err)
	}
	return act(seen.Pane)
}

func (t typist) atRest(ctx context.Context, shown core.Pane) (Sight, error) {
	seen, err := t.Capture(ctx)
	if err != nil {
		return seen, err
	}
	if err := t.takesKeys(shown, seen); err != nil || seen.Phase == core.PhaseStartDialog {
		return seen, err
	}
	seen, doubt, err := t.emptyBox(ctx)
	unfinished := t.agents.Of(seen.Pane).Typing.Unfinished
	if err == nil && unfinished != nil {
		err = unfinished(seen.Screen)
	}
	switch {
	case err != nil:
		return seen, err
	case seen.Owner != shown.Owner:
		return seen, ErrGone
	case doubt:
		return seen, t.proveHint(ctx, seen)
	}
	return seen, nil
}
