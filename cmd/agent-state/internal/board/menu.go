package board

import (
	"slices"

	tea "charm.land/bubbletea/v2"

	"tmux-agent-state/core"
	"tmux-agent-state/core/plumbing/lang"
)

// menu is what could be done with an entry when the person asked. Its items then stay in place, whatever the agent does.
type menu struct {
	entry entry
	items []item
	at    int
}

// item is a key of the list, and what it does.
type item struct{ key, does string }

func either(first bool, one, other string) string {
	if first {
		return one
	}
	return other
}

func (m model) items(at entry) (items []item) {
	add := func(possible bool, key, does string) {
		if possible {
			items = append(items, item{key, does})
		}
	}
	agent := at.agent()
	inPane := agent && !at.Outside()
	runs, idle := inPane && !at.Crashed(), at.State() == core.Idle
	add(agent, "enter", lang.Text("Jump to the agent"))
	add(at.ended != nil, "enter", lang.Text("Resume it"))
	add(runs && at.State() == core.Blocked, "r", lang.Text("Reply to its dialog"))
	add(runs, "p", lang.Text("Write the next prompt"))
	add(runs && at.State() == core.Working, "P", lang.Text("Correct it now"))
	add(runs && at.State() == core.Working, "x", lang.Text("Interrupt its turn"))
	add(inPane && idle && at.Outcome.IsFinish(), "y", lang.Text("Copy its answer"))
	add(runs, "i", lang.Text("Type into its pane"))
	add(agent, "f", either(m.pinned(at.Pane), lang.Text("Unpin it"), lang.Text("Pin it to the top")))
	add(inPane && idle, "u", either(at.Unseen, lang.Text("Mark as seen"), lang.Text("Mark as unseen")))
	add(inPane && at.Failure(), "d", lang.Text("Dismiss its failure"))
	add(inPane, "h", either(at.Hidden, lang.Text("Bring it back"), lang.Text("Hide until it changes")))
	add(runs, "a", either(at.Auto, lang.Text("Stop auto-continue"), lang.Text("Auto-continue")))
	add(inPane, "n", lang.Text("Name it"))
	add(inPane, "m", either(at.Muted, lang.Text("Unmute its alerts"), lang.Text("Mute its alerts")))
	add(true, "+", lang.Text("New agent here"))
	add(runs && !at.Phase.InTurn(), "X", lang.Text("Close it"))
	add(at.group != "", "z", either(m.folded(at.group), lang.Text("Unfold the group"), lang.Text("Fold the group")))
	return items
}

func (m model) withMenu(at entry) model {
	m.mode, m.menu = offering, menu{entry: at, items: m.items(at)}
	return m
}

// offer handles a key in the menu. An item runs as its key does at the list, and only for the entry that the menu is of.
func (m model) offer(key tea.KeyPressMsg) (tea.Model, tea.Cmd) {
	name := key.String()
	switch name {
	case "down", "j":
		m.menu.at = min(m.menu.at+1, len(m.menu.items)-1)
		return m, nil
	case "up", "k":
		m.menu.at = max(m.menu.at-1, 0)
		return m, nil
	case "enter":
		name = m.menu.items[m.menu.at].key
	}
	m.mode = browsing
	switch {
	case name == "esc" || name == "q" || name == "space":
	case !slices.ContainsFunc(m.menu.items, func(item item) bool { return item.key == name }):
		m.words.ignored = key.Text != ""
	case m.selected != m.menu.entry.id():
		m.notice = lang.Textf("%s has left the list.", m.menu.entry.title())
	default:
		return m.browse(name)
	}
	return m, nil
}

// menuTop is the index of the item in the first row.
func (m model) menuTop() int { return max(0, m.menu.at-max(1, m.height-1-len(m.foot()))+1) }

func (m model) menuLines() []string {
	lines := []string{m.rule(m.menu.entry.title())}
	for i, item := range m.menu.items {
		cursor := "  "
		if i == m.menu.at {
			cursor, item.does = bold.Render("› "), field.Render(item.does)
		}
		if i >= m.menuTop() {
			lines = append(lines, cursor+bold.Width(len("enter ")).Render(item.key)+item.does)
		}
	}
	return lines
}

// clickMenu runs the item in a row of the screen. A click beside the items closes the menu.
func (m model) clickMenu(row int) (tea.Model, tea.Cmd) {
	at := m.menuTop() + row - 1
	if row < 1 || row >= m.height-len(m.foot()) || at >= len(m.menu.items) {
		return m.press(tea.KeyPressMsg{Code: tea.KeyEscape})
	}
	m.menu.at = at
	return m.press(tea.KeyPressMsg{Code: tea.KeyEnter})
}
