// Package heartbeat is the one resident process of a tmux server. It corrects what hooks miss, passes
// every change on to its followers, and decides when to alert. It sleeps until something happens or is due.
package heartbeat

import (
	"context"
	"errors"
	"slices"
	"time"

	"tmux-agent-state/core"
	"tmux-agent-state/core/decide/alert"
	"tmux-agent-state/core/decide/auto"
	"tmux-agent-state/core/decide/timing"
	"tmux-agent-state/core/keep/errlog"
	"tmux-agent-state/core/keep/store"
	"tmux-agent-state/core/observe/watch"
	"tmux-agent-state/core/plumbing/config"
	"tmux-agent-state/core/plumbing/stream"
)

var errExit = errors.New("the heartbeat was told to exit, or its server has gone")

// System is all that the heartbeat does outside itself, but for looking at agents. Package sim has one for tests.
type System interface {
	// Check returns an error if the heartbeat must end.
	Check() error
	// Needed reports whether the heartbeat must stay even with no agent, as for a program that follows it.
	Needed() bool
	Settings() (_ config.Config, changed bool)
	Agents() core.Registry
	// Update is store.Update for every pane.
	Update(context.Context, func(store.Snapshot) store.Edit) (store.Result, error)
	Publish(core.Change)
	// ShowOutside gives the Update that is under way the sessions with no pane, for the followers and the summary.
	ShowOutside([]core.Pane)
	Relay(RelayJob)
	// Deliver sends an alert, and returns a sentence on how that went. A click on it works until ctx ends.
	Deliver(ctx context.Context, job alert.Job, sounds []string) string
	// Usage reads a pane's Usage from its agent's files.
	Usage(core.Pane) core.Usage
	// AutoType returns a call of auto.Type that may run beside the heartbeat.
	AutoType(core.Pane, auto.Action) func() (turn int, refusal error)
	// KeepAwake is awake.Keep.
	KeepAwake(context.Context) <-chan error
	Log(error)
}

type heartbeat struct {
	system   System
	watchers *watch.Set
	calls    <-chan stream.Call
	settings config.Config
	schedule
	alerts
	autos
	background

	// panes are as last read, with the changes that were heard of since. numbers holds each one's latest, by id.
	panes   []core.Pane
	numbers map[string]int
	// requested holds the agents whose hooks have asked us to find their panes.
	requested map[string]bool
	relayed   RelayJob
	failures  int
	exit      error
}

// Serve is the heartbeat's loop. first is the call that it was started for. It returns nil when nothing is left to do.
func Serve(system System, watchers *watch.Set, first stream.Call, calls <-chan stream.Call) error {
	h := &heartbeat{
		system: system, watchers: watchers, calls: calls, alerts: newAlerts(), autos: newAutos(),
		numbers: map[string]int{}, requested: map[string]bool{},
	}
	h.lookAt = map[string]time.Time{}
	h.discoverSoon()
	h.handleCall(first)
	return h.serve(watchers.Notify())
}

// serve takes the notices of watch.Set.Notify.
func (h *heartbeat) serve(notices <-chan string) error {
	defer h.keepAwake(false)
	for timer := time.NewTimer(0); h.exit == nil; timer.Reset(h.wait()) {
		select {
		case call := <-h.calls:
			h.handleCall(call)
		case pane := <-notices:
			h.noticed(pane)
		case sent := <-h.delivered:
			h.finishDelivery(sent)
			h.readWithin(0)
		case job := <-h.typed:
			h.typing[job.pane.ID] = job
			h.readWithin(0)
		case failure := <-h.sleepNews:
			h.noteSleepResult(failure)
			h.readWithin(0)
		case <-timer.C:
			h.beat()
			if !h.busy() {
				return h.exit
			}
		}
	}
	return h.exit
}

func (h *heartbeat) busy() bool {
	underWay := h.pending() || h.deliveries > 0 || len(h.typing) > 0
	return underWay || !h.outside.Empty() || h.system.Needed() || slices.ContainsFunc(h.panes, h.watchers.Has)
}

func (h *heartbeat) handleCall(call stream.Call) {
	switch call.Kind {
	case stream.Committed:
		for _, change := range call.Changes {
			h.noteCommitted(change)
			h.sounds[change.Before.ID] = call.Sounds
		}
		h.readWithin(alert.Settle) // no alert is due sooner, and a burst of reports shares the read
	case stream.Reread:
		h.readWithin(0)
	case stream.Subscribe: // the follower waits for a snapshot
		h.readAt = time.Now()
	case stream.Discover:
		h.requested[call.Agent] = true
		if call.Outside != nil {
			h.outside.Hear(*call.Outside)
		}
		h.discoverSoon()
	case stream.Exit:
		h.exit = errExit
	}
}

// noteCommitted takes in a change that has been committed and passes it on, unless a later one of its pane is known.
func (h *heartbeat) noteCommitted(change core.Change) {
	id := change.Before.ID
	if change.Number <= h.numbers[id] {
		return
	}
	h.numbers[id] = change.Number
	if i := slices.IndexFunc(h.panes, func(pane core.Pane) bool { return pane.ID == id }); i >= 0 {
		h.panes[i].Record = change.After
	} else if change.After != (core.Record{}) {
		h.panes = append(h.panes, change.Pane())
	}
	if change.Alerts() {
		h.announced[id] = change.After.Changed
	}
	h.lookWithin(id, timing.Recheck)
	h.system.Publish(change)
}

// beat does the work that is due. It runs tmux only if a read is due, or if a look at a pane finds something to correct.
func (h *heartbeat) beat() {
	defer func() {
		if cause := recover(); cause != nil {
			h.system.Log(errlog.Panic(cause))
			h.readWithin(checkEvery)
		}
	}()
	ctx, cancel := context.WithTimeout(context.Background(), stallLimit)
	defer cancel()
	due := h.take()
	if due.check || due.read { // if our lock was removed, another heartbeat may be deciding the same alerts
		h.exit = h.system.Check()
		if h.exit != nil {
			return
		}
		due.read = h.loadSettings() || due.read
	}
	if due.check && h.takeSurvey(ctx) {
		due.read = true
	}
	switch {
	case due.read, due.discover && h.settings.Relay: // a new client takes a moment to learn that its terminal is a tmux
		h.read(ctx, due.discover)
	case due.discover, h.anyLookDue():
		if found := h.look(ctx, due.discover, false); len(found.changes) > 0 || found.outside {
			h.read(ctx, due.discover)
		}
	}
}

func (h *heartbeat) loadSettings() (changed bool) {
	h.settings, changed = h.system.Settings()
	if changed {
		h.discoverWithin(0)
	}
	return changed
}
