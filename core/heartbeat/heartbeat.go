// Package heartbeat corrects what hooks miss. One runs for each tmux server, for as long as that has an agent.
package heartbeat

import (
	"context"
	"errors"
	"slices"
	"time"

	"tmux-agent-state/core"
	"tmux-agent-state/core/config"
	"tmux-agent-state/core/errlog"
	"tmux-agent-state/core/paths"
	"tmux-agent-state/core/report"
	"tmux-agent-state/core/wake"
	"tmux-agent-state/core/watch"
	"tmux-agent-state/tmux"
)

const (
	tmuxDeadline = 3 * time.Second
	// maxFailures is how many surveys in a row may fail on a server that lives but cannot be reached.
	maxFailures = 30
)

// Agents returns the adapters, given the user's settings.
type Agents func(config.Config) []core.Agent

type heartbeat struct {
	server   tmux.Server
	agents   Agents
	settings config.Cache
	set      *watch.Set
	files    *files
	plan     plan
	panes    []core.Pane // as of the last survey
	// restless holds the panes whose last look asked for another soon, or whose file has changed.
	restless map[string]bool
	// sought holds the agents whose hooks have asked us to find their panes.
	sought   map[string]bool
	failures int
	summary  *core.Summary // as it was last written
}

// Run serves until the last agent or the server has gone. It returns at once if the server has a heartbeat.
func Run(server tmux.Server, agents Agents, reason wake.Reason) error {
	h := &heartbeat{server: server, agents: agents, files: newFiles(), restless: map[string]bool{}, sought: map[string]bool{}}
	defer h.files.close()
	h.hear(reason)
	for {
		post, err := wake.Take(server, reason)
		if post == nil {
			return err
		}
		h.hear(wake.Sweep)
		idle := h.serve(post.Calls)
		for _, missed := range post.Leave() {
			h.hear(missed)
		}
		if idle {
			h.beat(due{survey: true, sweep: true}) // a call may have come as we were leaving
		}
		if !server.Alive() {
			wake.RemoveFiles(server)
			return nil
		}
		if !idle || !h.hasWork() && !h.plan.pending() {
			return nil
		}
	}
}

// serve returns true when nothing is left to watch, and false when it has to stop.
func (h *heartbeat) serve(calls <-chan wake.Reason) bool {
	for timer := time.NewTimer(0); ; timer.Reset(h.plan.wait(time.Now())) {
		select {
		case reason, open := <-calls:
			if !open {
				return false
			}
			h.hear(reason)
		case event := <-h.files.events():
			h.fileChanged(event)
		case <-h.files.errors():
		case <-timer.C:
			h.beat(h.plan.take(time.Now()))
			if h.failures >= maxFailures {
				return false
			}
			if !h.hasWork() && !h.plan.pending() {
				return true
			}
		}
	}
}

func (h *heartbeat) hear(reason wake.Reason) {
	switch now := time.Now(); reason {
	case wake.Exist:
	case wake.Reported:
		h.plan.surveyWithin(reportedDelay, now)
	case wake.Look:
		h.plan.surveyWithin(0, now)
	case wake.Sweep:
		h.plan.sweepSoon(now)
	default:
		h.sought[string(reason)] = true
		h.plan.sweepSoon(now)
	}
}

func (h *heartbeat) hasWork() bool { return slices.ContainsFunc(h.panes, h.set.Has) }

// beat runs tmux only if a survey is due, or if a look at what we know of the panes finds something to correct.
func (h *heartbeat) beat(due due) {
	ctx, cancel := context.WithTimeout(context.Background(), tmuxDeadline)
	defer cancel()
	if (due.all || due.survey || h.set == nil) && h.settings.Refresh(paths.Config()) {
		h.set = watch.New(h.server, h.agents(h.settings.Config))
		due.survey, due.sweep = true, true
	}
	if due.all && !h.server.Alive() {
		h.failures = maxFailures
		return
	}
	if due.survey || len(h.reconcile(ctx, due, report.Now(h.settings.Config))) > 0 {
		due.sweep = due.sweep && due.survey
		h.survey(ctx, due)
	}
	h.plan.lookAgain(time.Now(), len(h.restless) > 0, slices.ContainsFunc(h.panes, h.lively))
}

// survey reads every pane afresh and writes the corrections.
func (h *heartbeat) survey(ctx context.Context, due due) {
	due.all = true
	outcome, err := report.Commit(ctx, h.server, "", h.settings.Config, func(snapshot tmux.Snapshot, now core.Clock) []core.Change {
		h.panes = snapshot.Panes
		h.follow()
		changes := h.reconcile(ctx, due, now)
		h.set.ReadQuestions(ctx, changes)
		return changes
	})
	if outcome.Server.PID == 0 {
		h.fail(err)
		return
	}
	h.failures, h.panes = 0, outcome.Panes
	h.follow()
	h.files.keep(h.panes)
	h.summarize(ctx)
	if outcome.Raced {
		h.plan.surveyWithin(0, time.Now())
	}
}

func (h *heartbeat) follow() {
	if h.set.Follow(h.panes) {
		h.plan.sweepWithin(0, time.Now())
	}
}

func (h *heartbeat) fail(err error) {
	h.failures++
	if !h.server.Alive() || errors.Is(err, report.ErrOtherServer) {
		h.failures = maxFailures
	} else if h.failures == 2 && err != nil { // the first may be a server on its way out
		errlog.Error("agent-heartbeat", err)
	}
	h.plan.surveyWithin(slowBeat, time.Now())
}

// reconcile looks at the panes that are due a look, and returns what is wrong with their records.
func (h *heartbeat) reconcile(ctx context.Context, due due, now core.Clock) []core.Change {
	if due.sweep && (h.settings.Config.Discover || len(h.sought) > 0) {
		h.set.Discover(h.panes, func(agent string) bool { return h.settings.Config.Discover || h.sought[agent] })
	}
	var changes []core.Change
	restless := map[string]bool{}
	for _, pane := range h.panes {
		if isDue := due.all || due.sweep || h.restless[pane.ID] || due.lively && h.lively(pane); !isDue || !h.set.Has(pane) {
			continue
		}
		seen := h.set.Look(ctx, pane, now.UnixMicro)
		h.files.watch(pane.ID, seen.File)
		if change := core.Reconcile(pane, seen, now); change.Dirty() {
			changes = append(changes, change)
		} else if seen.Settling || pane.Contradicts(seen.Evidence) {
			restless[pane.ID] = true
		}
	}
	h.restless = restless
	return changes
}

// lively reports whether a pane needs the fast beat: it has a mark, or nothing would tell us of its next change.
func (h *heartbeat) lively(pane core.Pane) bool {
	return h.set.Has(pane) && (pane.State != core.Idle || h.set.ReadsScreen(pane) || h.files.unwatched(pane.ID))
}
