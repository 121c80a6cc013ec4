package board

import (
	"slices"
	"strconv"

	tea "charm.land/bubbletea/v2"

	"tmux-agent-state/core"
	"tmux-agent-state/core/plumbing/lang"
)

// numbered returns the agent whose number has been typed, even if the list does not show it.
func (m model) numbered(digits string) (core.Pane, bool) {
	at := slices.IndexFunc(m.roster.Agents, func(pane core.Pane) bool { return pane.Number > 0 && strconv.Itoa(pane.Number) == digits })
	if at < 0 {
		return core.Pane{}, false
	}
	return m.roster.Agents[at], true
}

// dial takes the keys of a number, and reports false for any other. A digit alone neither moves nor selects,
// since it may have been meant for a dialog that has just closed.
func (m model) dial(digits, key string) (model, tea.Cmd, bool) {
	pane, known := m.numbered(digits)
	switch {
	case len(key) == 1 && key >= "0" && key <= "9":
		m.number = digits + key
	case digits == "" || !slices.Contains([]string{"enter", "tab", "backspace", "esc"}, key):
		return m, nil, false
	case key == "backspace":
		m.number = digits[:len(digits)-1]
	case key == "esc":
	case !known:
		m.notice = lang.Textf("No agent has the number %s.", digits)
	case key == "tab":
		m = m.revealing(pane.ID)
		return m, m.capture(), true
	default:
		m = m.revealing(pane.ID)
		return m, tea.Batch(m.capture(), m.jump(pane)), true
	}
	return m, nil, true
}

func (m model) numberFoot() []string {
	pane, known := m.numbered(m.number)
	if !known {
		return m.keysAfter("  #"+m.number, "esc", lang.Text("cancel"))
	}
	return m.keysAfter("  #"+m.number+" "+pane.Name(), "enter", lang.Text("jump"), "tab", lang.Text("select"))
}
