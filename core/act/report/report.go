// Package report writes changes to tmux, records them, and passes them on to the heartbeat.
package report

import (
	"context"
	"errors"
	"fmt"
	"time"

	"tmux-agent-state/core"
	"tmux-agent-state/core/decide/state"
	"tmux-agent-state/core/keep/errlog"
	"tmux-agent-state/core/keep/history"
	"tmux-agent-state/core/keep/store"
	"tmux-agent-state/core/observe/proc"
	"tmux-agent-state/core/plumbing/config"
	"tmux-agent-state/core/plumbing/paths"
	"tmux-agent-state/core/plumbing/stream"
	"tmux-agent-state/tmux"
)

// Send applies a report to its pane. A report that the rules ignore is no error, unless it has come from outside its pane.
// sent is as in store.Request.
func Send(ctx context.Context, server tmux.Server, report core.Report, sent func()) error {
	if proc.CutOff(server.PID, server.Socket) {
		return sendOutside(ctx, server, report)
	}
	return send(ctx, server, report, sent)
}

func send(ctx context.Context, server tmux.Server, report core.Report, sent func()) error {
	var refusal error
	err := commit(ctx, server, store.Request{Target: report.Pane, Sent: sent}, func(pane core.Pane, now state.Moment) core.Change {
		var change core.Change
		change, refusal = state.Apply(withoutDeadOwner(pane, report), report, now)
		if refusal != nil {
			change.After = pane.Record
		}
		change.Before = pane
		return change
	})
	if errors.Is(refusal, state.ErrElsewhere) {
		return fmt.Errorf("%s in pane %s: %w", report.Agent, report.Pane, refusal)
	}
	return err
}

// Change gives one pane the record that decide returns, trying again while other writers get in between.
func Change(ctx context.Context, server tmux.Server, request store.Request, decide func(core.Pane, state.Moment) core.Record) error {
	return commit(ctx, server, request, func(pane core.Pane, now state.Moment) core.Change {
		return core.Change{Before: pane, After: decide(pane, now)}
	})
}

func commit(ctx context.Context, server tmux.Server, request store.Request, decide func(core.Pane, state.Moment) core.Change) error {
	for {
		var settings config.Config
		result, err := store.Update(ctx, server, request, func(snapshot store.Snapshot) store.Edit {
			if len(snapshot.Panes) != 1 {
				return store.Edit{}
			}
			snapshot.AdoptFolders()
			settings, _ = config.Read(paths.Config())
			return store.Edit{Changes: []core.Change{decide(snapshot.Panes[0], Now(settings))}}
		})
		if err != nil {
			return fmt.Errorf("report on pane %q: %w", request.Target, err)
		}
		if !result.Raced {
			Record(result, settings)
			return stream.Send(result.Server, stream.Changed(result.Made))
		}
	}
}

// Record leaves word for doctor of each finished turn, and adds the changes to the history if the user wants one.
func Record(result store.Result, settings config.Config) {
	for _, change := range result.Made {
		if change.FinishesTurn() && core.PlainName(change.After.Agent) {
			errlog.TurnFinished(change.After.Agent, change.HooksWereSilent())
		}
	}
	if settings.History {
		history.Add(result.PID, result.Made, core.At(time.Now()))
	}
}

// withoutDeadOwner keeps an agent that has just died from holding its pane against the next.
func withoutDeadOwner(pane core.Pane, report core.Report) core.Pane {
	if pane.Reporter == core.FromAgent && report.Owner.PID != 0 && pane.Owner != report.Owner && proc.OwnerStatus(pane) == core.Dead {
		pane.Record = core.Record{}
	}
	return pane
}

// Now returns the present as the core takes it.
func Now(settings config.Config) state.Moment {
	return state.Moment{Now: core.At(time.Now()), QuestionIsBlocked: settings.QuestionIsBlocked}
}
