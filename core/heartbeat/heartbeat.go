// Package heartbeat is the one resident process of a tmux server. It corrects what hooks miss, passes
// every change on to its followers, and decides when to alert. It sleeps until something happens or is due.
package heartbeat

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"slices"
	"time"

	"tmux-agent-state/core"
	"tmux-agent-state/core/decide/alert"
	"tmux-agent-state/core/decide/auto"
	"tmux-agent-state/core/decide/state"
	"tmux-agent-state/core/decide/timing"
	"tmux-agent-state/core/keep/errlog"
	"tmux-agent-state/core/keep/store"
	"tmux-agent-state/core/plumbing/config"
	"tmux-agent-state/core/plumbing/stream"
)

var errExit = errors.New("the heartbeat was told to exit, or its server has gone")

// system is all that the heartbeat does outside itself, but for looking at agents.
type system interface {
	// check returns an error if the heartbeat must end.
	check() error
	settings() (_ config.Config, changed bool)
	// update is store.Update for every pane.
	update(context.Context, func(store.Snapshot) store.Edit) (store.Result, error)
	publish(core.Change)
	followed() bool
	relay(relayJob)
	// deliver sends an alert, and returns a sentence on how that went. A click on it works until ctx ends.
	deliver(ctx context.Context, job alert.Job, sounds []string) string
	// usage reads a pane's Usage from its agent's files. autoType returns a call of auto.Type that may run beside the heartbeat.
	usage(core.Pane) core.Usage
	autoType(core.Pane, auto.Action) func() (turn int, refusal error)
}

// watchers is watch.Set.
type watchers interface {
	Follow([]core.Pane) (vacated bool)
	Discover(panes []core.Pane, wanted func(agent string) bool)
	Has(core.Pane) bool
	Observe(context.Context, core.Pane, core.UnixMicro) state.Observation
	NeedsPolling(core.Pane) bool
	ReadQuestions(context.Context, []core.Change)
}

type heartbeat struct {
	system   system
	watchers watchers
	calls    <-chan stream.Call
	settings config.Config
	schedule
	alerts
	autos

	// panes are as last read, with the changes that were heard of since. numbers holds each one's latest, by id.
	panes   []core.Pane
	numbers map[string]int
	// requested holds the agents whose hooks have asked us to find their panes.
	requested map[string]bool
	relayed   relayJob
	failures  int
	exit      error
}

func newHeartbeat(system system, watchers watchers, calls <-chan stream.Call) *heartbeat {
	h := &heartbeat{system: system, watchers: watchers, calls: calls, alerts: newAlerts(), autos: newAutos(),
		numbers: map[string]int{}, requested: map[string]bool{}}
	h.lookAt = map[string]time.Time{}
	h.discoverSoon()
	return h
}

// serve returns nil when nothing is left to do. notices has the id of a pane whose process
// has ended or whose file has changed, or "" when a new file may be a new agent's.
func (h *heartbeat) serve(notices <-chan string) error {
	defer h.keepAwake(false)
	for timer := time.NewTimer(0); h.exit == nil; timer.Reset(h.wait()) {
		select {
		case call := <-h.calls:
			h.hear(call)
		case pane := <-notices:
			h.noticed(pane)
		case sent := <-h.delivered:
			h.finishDelivery(sent)
			h.readWithin(0)
		case job := <-h.typed:
			h.typing[job.pane.ID] = job
			h.readWithin(0)
		case failure := <-h.sleepNews:
			h.hearOfSleep(failure)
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
	return h.pending() || h.deliveries > 0 || len(h.typing) > 0 || h.system.followed() || slices.ContainsFunc(h.panes, h.watchers.Has)
}

func (h *heartbeat) hear(call stream.Call) {
	switch call.Kind {
	case stream.Committed:
		for _, change := range call.Changes {
			h.learn(change)
			h.sounds[change.Before.ID] = call.Sounds
		}
		h.readWithin(alert.Settle) // no alert is due sooner, and a burst of reports shares the read
	case stream.Reread:
		h.readWithin(0)
	case stream.Subscribe: // the follower waits for a snapshot
		h.readAt = time.Now()
	case stream.Discover:
		h.requested[call.Agent] = true
		h.discoverSoon()
	case stream.Exit:
		h.exit = errExit
	}
}

// learn takes in a change that has been committed and passes it on, unless a later one of its pane is known.
func (h *heartbeat) learn(change core.Change) {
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
	h.system.publish(change)
}

// beat does the work that is due. It runs tmux only if a read is due, or if a look at a pane finds something to correct.
func (h *heartbeat) beat() {
	defer func() {
		if cause := recover(); cause != nil {
			errlog.Error("agent-heartbeat", fmt.Errorf("panic: %v in %s", cause, errlog.Caller(debug.Stack())))
			h.readWithin(checkEvery)
		}
	}()
	ctx, cancel := context.WithTimeout(context.Background(), stallLimit)
	defer cancel()
	due := h.take()
	if due.check {
		if h.exit = h.system.check(); h.exit != nil {
			return
		}
		due.read = h.loadSettings() || due.read
	}
	// A client that has just attached takes a moment to learn that its terminal is a tmux.
	if due.read || due.discover && h.settings.Relay || len(h.look(ctx, due.discover, false).changes) > 0 {
		h.read(ctx, due.discover)
	}
}

func (h *heartbeat) loadSettings() (changed bool) {
	if h.settings, changed = h.system.settings(); changed {
		h.discoverWithin(0)
	}
	return changed
}
