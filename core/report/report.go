// Package report writes changes to tmux and sets off what follows from them.
package report

import (
	"context"
	"errors"
	"fmt"
	"time"

	"tmux-agent-state/core"
	"tmux-agent-state/core/config"
	"tmux-agent-state/core/errlog"
	"tmux-agent-state/core/history"
	"tmux-agent-state/core/paths"
	"tmux-agent-state/core/proc"
	"tmux-agent-state/core/wake"
	"tmux-agent-state/tmux"
)

// Send applies a report to its pane, trying again while other writers get in between.
func Send(ctx context.Context, server tmux.Server, report core.Report) error {
	settings, _ := config.Load(paths.Config())
	for {
		var refusal error
		outcome, err := Commit(ctx, server, report.Pane, settings, func(snapshot tmux.Snapshot, now core.Clock) []core.Change {
			if len(snapshot.Panes) != 1 {
				return nil
			}
			change, why := core.Apply(withoutDeadOwner(snapshot.Panes[0], report), report, now)
			if change.Before = snapshot.Panes[0]; why != nil {
				refusal = why
				return nil
			}
			return []core.Change{change}
		})
		switch {
		case err != nil:
			return fmt.Errorf("report on pane %q: %w", report.Pane, err)
		case errors.Is(refusal, core.ErrElsewhere):
			return fmt.Errorf("%s in pane %s: %w", report.Agent, report.Pane, refusal)
		case !outcome.Raced:
			return wake.Call(outcome.Server, wake.Reported)
		}
	}
}

// withoutDeadOwner keeps an agent that has just died from holding its pane against the next.
func withoutDeadOwner(pane core.Pane, report core.Report) core.Pane {
	if pane.Owner.PID != 0 && report.Owner.PID != 0 && pane.Owner != report.Owner && pane.Source == core.FromAgent {
		if _, alive := proc.Reread(pane.Owner); !alive {
			pane.Record = core.Record{}
		}
	}
	return pane
}

// ErrOtherServer means that the server in $TMUX has ended, and that another has its socket and its pane ids.
var ErrOtherServer = errors.New("the tmux server that $TMUX names has ended")

// Commit is the one way in which records change: it reads the target (or every
// pane), writes what decide returns, and alerts for the changes that this call made.
func Commit(ctx context.Context, server tmux.Server, target string, settings config.Config, decide func(tmux.Snapshot, core.Clock) []core.Change) (tmux.Outcome, error) {
	replaced := false
	outcome, err := server.Update(ctx, target, func(snapshot tmux.Snapshot) []core.Change {
		if replaced = server.PID > 1 && server.PID != snapshot.Server.PID; replaced {
			return nil
		}
		return decide(snapshot, Now(settings))
	})
	if replaced {
		return tmux.Outcome{}, ErrOtherServer
	}
	outcome.Server.Socket = server.Socket // the server's own word for it may be a relative path
	alert(outcome.Server, outcome.Made, settings.Alerts)
	if settings.History {
		history.Add(outcome.Server.PID, outcome.Made, core.At(time.Now()))
	}
	return outcome, err
}

// Now returns the present as the core takes it.
func Now(settings config.Config) core.Clock {
	return core.Clock{UnixMicro: core.At(time.Now()), QuestionIsBlocked: settings.QuestionIsBlocked}
}

// alert starts agent-alert with one PANE@CHANGED for each change that is due an alert, or may come to need a reminder.
func alert(server tmux.Server, changes []core.Change, settings config.Alerts) {
	var due []string
	for _, change := range changes {
		if change.Alerts() || change.StateChanged() && change.After.BlockedWhileWatched() && len(settings.RemindAfter) > 0 {
			due = append(due, fmt.Sprintf("%s@%d", change.Before.ID, change.After.Changed))
		}
	}
	if len(due) > 0 {
		if err := proc.Detach(server.Environ(), paths.Program("agent-alert"), due...); err != nil {
			errlog.Error("agent-report", err)
		}
	}
}
