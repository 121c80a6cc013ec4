package input

import (
	"context"
	"errors"
	"fmt"
	"time"

	"tmux-agent-state/core"
	"tmux-agent-state/core/proc"
	"tmux-agent-state/core/store"
	"tmux-agent-state/core/stream"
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
		case pane.Record == core.Record{} || pane.Crashed() || pane.Source == core.FromAgent && owner.PID != 0 && pane.Owner != owner:
			return pane, ErrGone
		case pane.State == core.Idle || pane.State == core.Blocked:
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

// ErrIdle is Interrupt's answer when there is no turn to stop.
var ErrIdle = errors.New("the agent is idle, so no key was sent")

// Interrupt stops the agent's turn. It looks before each key, since two Escapes open a menu in an idle agent.
func (t Target) Interrupt(ctx context.Context) error {
	lock, err := t.lock(ctx)
	if err != nil {
		return err
	}
	defer lock.Close()
	seen, err := t.capture(ctx)
	keys := t.Agents.Of(seen.Pane).Typing.Interrupt
	switch unfit := t.unreachable(seen); {
	case err != nil:
		return orGone(ctx, err)
	case unfit != nil:
		return unfit
	case seen.TakesPrompt():
		return ErrIdle
	case len(keys) == 0 || seen.Source != core.FromAgent || seen.Headless:
		return fmt.Errorf("agent-state knows no key that would interrupt %s", seen.Name())
	}
	for range 2 { // in vim mode, the first Escape only leaves INSERT
		for _, key := range keys {
			if err := t.pressIn(ctx, seen.State, key); err != nil {
				break // the state tells below whether that matters
			}
			time.Sleep(200 * time.Millisecond) // an Escape with a key close behind it is read as Alt
		}
		for deadline := time.Now().Add(reactsIn); time.Now().Before(deadline); time.Sleep(pollEvery) {
			if now, err := t.capture(ctx); err != nil || !now.State.Active() || now.TakesPrompt() || now.Turn != seen.Turn {
				return err
			}
		}
	}
	return fmt.Errorf("%s has not stopped; it may be in copy mode, or have another key for that", seen.Name())
}
