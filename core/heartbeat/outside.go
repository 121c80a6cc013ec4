package heartbeat

import (
	"slices"

	"tmux-agent-state/core"
	"tmux-agent-state/core/decide/alert"
	"tmux-agent-state/core/decide/state"
	"tmux-agent-state/core/decide/timing"
	"tmux-agent-state/core/keep/store"
	"tmux-agent-state/core/observe/outside"
	"tmux-agent-state/tmux"
)

// outsideLook stands for all the sessions with no pane, in the schedule of looks.
const outsideLook = "outside"

// background follows the sessions that have no pane. They are looked for at each discovery, and polled only while there is one.
type background struct {
	outside outside.Set
	// adopted is true once what the last heartbeat knew has been taken up.
	adopted bool
	// changed is true from a change until it is stored.
	changed bool
}

func (h *heartbeat) adoptOutside(snapshot store.Snapshot) {
	h.outside.AddFolders(h.system.Agents(), func(name string) string { return snapshot.Env[name] })
	if !h.adopted {
		h.adopted = true
		h.outside.Restore(snapshot.Background)
	}
}

func (h *heartbeat) lookOutside(found *findings, now state.Moment) {
	if !h.adopted {
		return
	}
	found.outside = h.outside.Look(h.system.Agents(), core.After(h.panes, found.changes), now)
	h.changed = h.changed || found.outside
	for _, id := range h.outside.Unsettled() {
		found.unsettled[id] = true
		h.lookWithin(outsideLook, timing.Recheck)
	}
	switch {
	case slices.ContainsFunc(h.outside.All(), func(pane core.Pane) bool { return pane.State().Active() }):
		h.lookEvery(outsideLook, timing.Poll)
	case !h.outside.Empty():
		h.lookEvery(outsideLook, timing.SuspendPoll)
	}
}

// storeOutside shows the sessions, and returns the line that stores them if they have changed.
func (h *heartbeat) storeOutside(snapshot store.Snapshot) [][]tmux.Command {
	if h.changed {
		h.changed = false
		h.readWithin(alert.Settle) // a pane that has opened the session may get its title a moment later
	}
	h.system.ShowOutside(h.outside.Listed())
	if text := h.outside.String(); text != snapshot.Background {
		return [][]tmux.Command{{tmux.SetGlobal(store.OutsideOption, text)}}
	}
	return nil
}
