package input

import (
	"context"
	"errors"

	"tmux-agent-state/core"
	"tmux-agent-state/core/plumbing/stream"
	"tmux-agent-state/tmux"
)

// Wait returns the pane once its agent's turn has ended or needs a person, which may be at once. It waits out a suspension.
// If the agent goes, the error is ErrGone, and the pane has what is left of it.
func (t Target) Wait(ctx context.Context) (core.Pane, error) {
	var pane core.Pane
	var owner core.ProcessID
	for list, err := range stream.Follow(ctx, t.Server) {
		if errors.Is(err, stream.ErrServerEnded) {
			break
		}
		if err != nil {
			return pane, err
		}
		pane = list.Pane(t.ID)
		replaced := pane.Reporter == core.FromAgent && owner.PID != 0 && pane.Owner != owner
		switch {
		case pane.Record == core.Record{} || pane.Crashed() || replaced:
			return pane, ErrGone
		case pane.State() == core.Idle || pane.State() == core.Blocked:
			return pane, nil
		}
		owner = pane.Owner
	}
	return pane, ErrGone
}

// orGone returns ctx's error once that has ended, and ErrGone for a pane or a server that is no more.
func orGone(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if _, gone := errors.AsType[tmux.GoneError](err); gone {
		return ErrGone
	}
	return err
}
