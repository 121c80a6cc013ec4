package heartbeat

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"tmux-agent-state/core"
	"tmux-agent-state/core/act/report"
	"tmux-agent-state/core/decide/alert"
	"tmux-agent-state/core/decide/state"
	"tmux-agent-state/core/decide/timing"
	"tmux-agent-state/core/keep/store"
	"tmux-agent-state/tmux"
)

// read reads every pane from tmux, and in the same step writes the corrections and what has become of each alert.
func (h *heartbeat) read(ctx context.Context, discover bool) {
	var plan alert.Plan
	var toType []autoJob
	h.readAt, h.alertAt, h.lastRead = time.Time{}, time.Time{}, time.Now()
	result, err := h.system.Update(ctx, func(snapshot store.Snapshot) store.Edit {
		h.loadSettings()
		closed := h.catchUp(snapshot)
		h.adoptOutside(snapshot)
		found := h.look(ctx, discover, true)
		edit := store.Edit{Changes: append(found.changes, closed...)}
		plan, edit.Lines = h.decideAlerts(snapshot, h.outside.All(), h.settings, found.unsettled)
		edit.Lines = append(edit.Lines, h.storeOutside(snapshot)...)
		var lines [][]tmux.Command
		toType, lines = h.decideAuto(core.After(snapshot.Panes, found.changes), snapshot.Viewers, found.unsettled)
		edit.Lines = append(lines, edit.Lines...)
		return edit
	})
	if err != nil {
		h.fail(err)
		return
	}
	h.failures = 0
	if !result.Done { // the server has no session
		h.panes, h.background = nil, background{}
		h.keepAwake(false)
	}
	clear(h.announced)
	for _, change := range result.Made {
		h.noteCommitted(change)
	}
	h.relayed = h.relayed.next(result.Clients, slices.Concat(h.panes, h.outside.Listed()), plan.Alerts())
	if !h.settings.Relay {
		h.relayed = RelayJob{}
	}
	h.system.Relay(h.relayed)
	for _, due := range plan.Alerts() {
		job := alert.Job{Alert: due, Clients: result.Clients, TmuxEnv: result.Env}
		if h.relayed.takes(due) {
			job.Clients = slices.DeleteFunc(slices.Clone(job.Clients), tmux.Client.InTmux)
			job.Relayed = len(job.Clients) == 0
		}
		h.startDelivery(h.system, job)
	}
	for _, job := range toType {
		h.startTyping(job)
	}
	if plan.Wait > 0 {
		h.decideWithin(plan.Wait)
	}
	switch {
	case result.Raced:
		h.readWithin(0)
	case slices.ContainsFunc(result.Made, mayAlert):
		h.readWithin(alert.Settle)
	}
}

// mayAlert reports whether a change gives the alert policy something to decide.
func mayAlert(c core.Change) bool {
	return c.After.State() != core.Working || c.After.Usage.NearlyFull() || c.After.RelayedAt != c.Before.RelayedAt
}

// fail tries again for as long as the server lives, however long it is stalled or out of reach.
func (h *heartbeat) fail(err error) {
	h.failures++
	if errors.Is(err, store.ErrOtherServer) {
		h.exit = err
	} else if h.failures == 3 { // the first may be a server on its way out
		h.system.Log(err)
	}
	h.readAt = time.Now().Add(checkEvery)
	clear(h.lookAt) // that read looks at every pane
}

// catchUp makes a snapshot's panes our own, and passes on what nobody has told us. It returns a change for each agent's pane that has closed.
func (h *heartbeat) catchUp(snapshot store.Snapshot) (closed []core.Change) {
	for len(h.calls) > 0 {
		h.handleCall(<-h.calls)
	}
	known := map[string]core.Pane{}
	for _, pane := range h.panes {
		known[pane.ID] = pane
	}
	h.panes = slices.Clone(snapshot.Panes)
	for i, pane := range h.panes {
		old, wasKnown := known[pane.ID]
		delete(known, pane.ID)
		switch {
		case h.numbers[pane.ID] > snapshot.Number: // committed after the snapshot was taken
			h.panes[i].Record = old.Record
		case pane.Record != old.Record && wasKnown: // its writer is slow to call, or was killed
			before := pane
			before.Record = old.Record
			h.system.Publish(core.Change{Number: snapshot.Number, Before: before, After: pane.Record})
			h.numbers[pane.ID] = snapshot.Number
		}
	}
	for _, id := range slices.Sorted(maps.Keys(known)) {
		if h.numbers[id] <= snapshot.Number {
			closed = append(closed, core.Change{Before: known[id]})
			delete(h.numbers, id)
			delete(h.sounds, id)
		}
	}
	return closed
}

// findings are what a look at the panes has found.
type findings struct {
	changes []core.Change
	// unsettled holds the panes whose record is about to change, or may be.
	unsettled map[string]bool
	// outside means that a session with no pane has changed.
	outside bool
}

// look observes the panes that are due a look, or all of them.
func (h *heartbeat) look(ctx context.Context, discover, all bool) findings {
	if h.watchers.Follow(h.panes) {
		h.discoverWithin(0)
	}
	if discover {
		h.watchers.Discover(h.panes, func(agent string) bool { return h.settings.Discover || h.requested[agent] })
	}
	found, now := findings{unsettled: map[string]bool{}}, report.Now(h.settings)
	due := h.takeLooks()
	for _, pane := range h.panes {
		if !h.watchers.Has(pane) && !pane.Crashed() || !all && !discover && !due[pane.ID] {
			continue
		}
		seen := h.watchers.Observe(ctx, pane, now.Now)
		if seen.Relay != nil && seen.Relay.From == relayFrom { // else it would keep its own worst state alive
			seen.Relay = nil
		}
		change := state.Reconcile(pane, seen, now)
		if change.Dirty() {
			found.changes = append(found.changes, change)
		}
		switch {
		case change.After.Changed != pane.Changed || seen.Settling || state.Contradicts(pane.Record, seen.Signal):
			found.unsettled[pane.ID] = true
			h.lookWithin(pane.ID, timing.Recheck)
		case h.watchers.NeedsPolling(pane):
			h.lookEvery(pane.ID, timing.Poll)
		case needsQuickLooks(pane.Record):
			h.lookEvery(pane.ID, timing.SuspendPoll)
		default:
			h.lookEvery(pane.ID, timing.IdlePoll)
		}
	}
	if discover || !h.outside.Empty() && (all || due[outsideLook]) {
		h.lookOutside(&found, now)
	}
	return found
}

// needsQuickLooks reports whether a dot could become wrong with nothing to announce it. A busy agent may be suspended,
// a suspended one continued, and one at its limit may note in its transcript that it has given up waiting.
func needsQuickLooks(record core.Record) bool {
	return record.State().Active() || record.Phase == core.PhaseSuspended || record.Outcome == core.Limited
}
