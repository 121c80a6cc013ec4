package stream

import (
	"slices"

	"tmux-agent-state/core"
)

// Message is one line that the heartbeat sends to a follower. It has one of the two.
type Message struct {
	// Snapshot is sent soon after subscribing, and again when an agent's pane has moved or has another name or setting.
	Snapshot *Snapshot    `json:",omitzero"`
	Change   *core.Change `json:",omitzero"`
}

// Snapshot is all of a server's panes, with every change up to Number.
type Snapshot struct {
	Number int
	Panes  []core.Pane
	// Outside are the sessions that have no pane. Their changes have no number, and each brings a snapshot.
	Outside []core.Pane `json:",omitzero"`
}

// List is a server's panes after a snapshot or a change. A follower may keep it, but must not write to it.
type List struct {
	// Number is that of the snapshot or the change.
	Number int
	// Panes include those with no agent, on which the agents' names depend.
	Panes []core.Pane
	// Outside are the sessions that have no pane.
	Outside []core.Pane
	// Changed is the id of the pane that the change is about. After a snapshot it is empty, and any pane may differ.
	Changed string
}

// Pane returns the pane with an id. If that has closed, it has no record.
func (l List) Pane(id string) core.Pane {
	if i := index(l.Panes, id); i >= 0 {
		return l.Panes[i]
	}
	return core.Pane{ID: id}
}

func index(panes []core.Pane, id string) int {
	return slices.IndexFunc(panes, func(pane core.Pane) bool { return pane.ID == id })
}

// merger makes lists of what one heartbeat sends. A change may come before or after a snapshot that is older or newer
// than it, so the numbers decide.
type merger struct {
	panes, outside []core.Pane
	// floor is the number of the latest snapshot, and numbers holds each pane's latest change.
	floor   int
	numbers map[string]int
	// started is true from the first snapshot on. early holds the changes that came before it.
	started bool
	early   []core.Change
}

// take returns the lists that a message leads to, in order.
func (m *merger) take(message Message) []List {
	var lists []List
	if message.Snapshot != nil {
		lists = append(lists, m.replace(*message.Snapshot))
	}
	if message.Change != nil {
		m.early = append(m.early, *message.Change)
	}
	if !m.started {
		return nil
	}
	for _, change := range m.early {
		if change.Number <= max(m.floor, m.numbers[change.Before.ID]) {
			continue
		}
		// The heartbeat drops a change whose writer was overtaken by the next. That one has its record as Before.
		if i := index(m.panes, change.Before.ID); i >= 0 && change.Before.Revision > m.panes[i].Revision {
			lists = append(lists, m.apply(core.Change{Number: change.Number, Before: change.Before, After: change.Before.Record}))
		}
		lists = append(lists, m.apply(change))
	}
	m.early = nil
	return lists
}

func (m *merger) replace(snapshot Snapshot) List {
	known := List{Panes: m.panes}
	m.panes, m.floor, m.started = slices.Clone(snapshot.Panes), snapshot.Number, true
	latest, newer := snapshot.Number, map[string]int{}
	for id, number := range m.numbers {
		if number > snapshot.Number {
			m.put(known.Pane(id))
			latest, newer[id] = max(latest, number), number
		}
	}
	m.numbers, m.outside = newer, snapshot.Outside
	return List{Number: latest, Panes: m.panes, Outside: m.outside}
}

func (m *merger) apply(change core.Change) List {
	pane := change.Pane()
	pane.Hidden = pane.Hidden && change.After.Changed == change.Before.Changed
	m.panes = slices.Clone(m.panes)
	m.put(pane)
	m.numbers[pane.ID] = change.Number
	return List{Number: change.Number, Panes: m.panes, Outside: m.outside, Changed: pane.ID}
}

// put stores a pane. An agent that is listed keeps its place, since a writer may see a linked window in another session.
func (m *merger) put(pane core.Pane) {
	i := index(m.panes, pane.ID)
	switch {
	case i < 0 && pane.Record == core.Record{}: // it has closed
	case i < 0:
		m.panes = append(m.panes, pane)
	case m.panes[i].Record == core.Record{}:
		m.panes[i] = pane
	default:
		m.panes[i].Hidden = m.panes[i].Hidden && m.panes[i].Changed == pane.Changed
		m.panes[i].Record = pane.Record
	}
}
