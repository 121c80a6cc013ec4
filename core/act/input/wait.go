package input

import (
	"context"
	"errors"

	"tmux-agent-state/core"
	"tmux-agent-state/core/keep/store"
	"tmux-agent-state/core/observe/proc"
	"tmux-agent-state/core/plumbing/stream"
	"tmux-agent-state/tmux"
)

// Wait returns the pane once its agent's turn has ended or needs a person, which may be at once. It waits out a suspension.
// If the agent goes, the error is ErrGone, and the pane has what is left of it.
func (t Target) Wait(ctx context.Context) (pane core.Pane, err error) {
	following, stop := context.WithCancel(ctx)
	defer stop()
	var owner core.ProcessID
	number := 0
	for change := range stream.Follow(following, t.Server) {
		switch {
		case change.Before.ID == "":
			snapshot, err := store.Read(ctx, t.Server, t.ID)
			if err != nil {
				return pane, orGone(ctx, err)
			}
			pane, number = snapshot.Panes[0], snapshot.Number
		case change.Before.ID == t.ID && change.Number > number:
			pane = change.Pane()
		default:
			continue
		}
		switch {
		case pane.Record == core.Record{} || pane.Crashed() || pane.Reporter == core.FromAgent && owner.PID != 0 && pane.Owner != owner:
			return pane, ErrGone
		case pane.State() == core.Idle || pane.State() == core.Blocked:
			return pane, nil
		}
		owner = pane.Owner
	}
	if ctx.Err() == nil && proc.Alive(t.Server.PID) {
		return pane, errors.New("the heartbeat cannot start; see agent-state doctor")
	}
	return pane, orGone(ctx, ErrGone)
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
