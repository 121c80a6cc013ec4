package board

import (
	"cmp"
	"encoding/json"
	"maps"
	"os"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"tmux-agent-state/core"
	"tmux-agent-state/core/keep/saved"
	"tmux-agent-state/core/plumbing/disk"
	"tmux-agent-state/core/plumbing/lang"
	"tmux-agent-state/core/plumbing/rundir"
	"tmux-agent-state/tmux"
)

const arrangementFile = "board.jsonl"

type grouping int

const (
	ungrouped grouping = iota
	bySession
	byProject
	groupings
)

// arrangement is how the person has laid out the list. All boards of a server share it, and it ends with the server.
type arrangement struct {
	Grouping grouping
	// Pinned holds the ids of panes, and Folded those of headings.
	Pinned, Folded []string
}

func readArrangement(server tmux.Server) (stored arrangement) {
	text, _ := os.ReadFile(rundir.Find(server, arrangementFile))
	_ = json.Unmarshal(text, &stored) // without one, the list is plain
	return stored
}

// rearranged changes the stored arrangement, which another board may just have changed too.
func (m model) rearranged(change func(*arrangement)) (tea.Model, tea.Cmd) {
	next := readArrangement(m.roster.Server)
	change(&next)
	text, _ := json.Marshal(next)
	path, err := rundir.Path(m.roster.Server, arrangementFile)
	if err == nil {
		err = disk.Replace(path, text)
	}
	if err != nil {
		m.notice = err.Error()
		return m, nil
	}
	m = m.relisted(func(m *model) { m.arrangement = next })
	return m, m.capture()
}

// with returns a set that has an id, or lacks it.
func with(ids []string, id string, has bool) []string {
	ids = slices.DeleteFunc(ids, func(other string) bool { return other == id })
	if has {
		ids = append(ids, id)
	}
	return ids
}

func (m model) pinned(pane core.Pane) bool { return slices.Contains(m.arrangement.Pinned, pane.ID) }

func (m model) togglePin(pane core.Pane) (tea.Model, tea.Cmd) {
	return m.rearranged(func(a *arrangement) { a.Pinned = with(a.Pinned, pane.ID, !m.pinned(pane)) })
}

func (m model) regroup() (tea.Model, tea.Cmd) {
	next := (m.arrangement.Grouping + 1) % groupings
	m.notice = map[grouping]string{
		ungrouped: lang.Text("No groups."), bySession: lang.Text("Grouped by session."), byProject: lang.Text("Grouped by project."),
	}[next]
	return m.rearranged(func(a *arrangement) { a.Grouping = next })
}

// fold closes or opens the group that an entry heads or is in.
func (m model) fold(at entry, folded bool) (tea.Model, tea.Cmd) {
	if at.group == "" {
		return m, nil
	}
	if folded {
		m.selected, m.answered, m.scroll = at.group, "", 0
	}
	return m.rearranged(func(a *arrangement) { a.Folded = with(a.Folded, at.group, folded) })
}

// folded is false under a filter, whose matches must all show.
func (m model) folded(group string) bool {
	return m.filter == "" && slices.Contains(m.arrangement.Folded, group)
}

// entry is a line of the list: an agent, the heading of a group, or an agent that has ended.
type entry struct {
	// Pane is the agent. For a heading it is the group's first.
	core.Pane
	// group is the id of the heading, if there is one.
	group string
	// members are set only in a heading.
	members []core.Pane
	ended   *saved.Agent
}

const headingPrefix = "group "

func (e entry) heading() bool { return e.members != nil }

func (e entry) agent() bool { return !e.heading() && e.ended == nil }

func (e entry) id() string {
	switch {
	case e.heading():
		return e.group
	case e.ended != nil:
		return "ended " + e.ended.Key
	}
	return e.ID
}

func (e entry) title() string {
	switch {
	case e.heading():
		return strings.TrimPrefix(e.group, headingPrefix)
	case e.ended != nil:
		return e.ended.Name()
	}
	return e.Name()
}

// groupOf returns the id of an agent's heading, or "". The work trees of one repository are one project.
func (m model) groupOf(pane core.Pane) string {
	switch {
	case m.arrangement.Grouping == ungrouped || m.pinned(pane):
		return ""
	case m.arrangement.Grouping == bySession:
		return headingPrefix + cmp.Or(core.SanitizeLine(pane.Session), lang.Text("background"))
	}
	dir := cmp.Or(m.repository(pane.LocalDir()), pane.Dir, pane.Origin.Host, "?")
	return headingPrefix + m.app().Path(dir)
}

// entries returns the list, and the index of the selected entry or -1. The pinned agents come first, and then the
// others or their groups. Groups are in the order of their names, so that they stay in place.
func (m model) entries() ([]entry, int) {
	var pinned, rest []entry
	groups := map[string][]core.Pane{}
	for _, pane := range m.shown() {
		switch group := m.groupOf(pane); {
		case group != "":
			groups[group] = append(groups[group], pane)
		case m.pinned(pane):
			pinned = append(pinned, entry{Pane: pane})
		default:
			rest = append(rest, entry{Pane: pane})
		}
	}
	for _, group := range slices.Sorted(maps.Keys(groups)) {
		rest = append(rest, entry{Pane: groups[group][0], group: group, members: groups[group]})
		for _, pane := range groups[group] {
			if !m.folded(group) || pane.ID == m.answered {
				rest = append(rest, entry{Pane: pane, group: group})
			}
		}
	}
	all := slices.Concat(pinned, rest, m.endedEntries())
	return all, slices.IndexFunc(all, func(e entry) bool { return e.id() == m.selected })
}

// selectedAgent returns false while a heading or nothing is selected.
func (m model) selectedAgent() (core.Pane, bool) {
	at := slices.IndexFunc(m.roster.Agents, func(pane core.Pane) bool { return pane.ID == m.selected })
	if at < 0 {
		return core.Pane{}, false
	}
	return m.roster.Agents[at], true
}
