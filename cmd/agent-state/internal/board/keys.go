package board

import (
	"strconv"
	"unicode/utf8"

	tea "charm.land/bubbletea/v2"

	"tmux-agent-state/core"
)

func (m model) press(key tea.KeyPressMsg) (tea.Model, tea.Cmd) {
	m.notice = ""
	switch {
	case m.mode == sending: // leaving now could cut an answer off between two keys
		return m, nil
	case key.String() == "ctrl+c":
		return m, tea.Quit
	case m.mode == browsing:
		return m.browse(key.String())
	case m.mode == replying:
		return m.choose(key.String())
	}
	return m.write(key)
}

func (m model) browse(key string) (tea.Model, tea.Cmd) {
	panes, at := m.shown()
	page := m.listHeight()
	steps := map[string]int{
		"down": 1, "j": 1, "ctrl+n": 1, "up": -1, "k": -1, "ctrl+p": -1, "pgdown": page, "pgup": -page,
		"end": len(panes), "G": len(panes), "home": -len(panes), "g": -len(panes),
	}
	switch {
	case key == "esc" && m.filter != "":
		m.filter = ""
		m = m.withRoster(m.roster)
		return m, m.capture()
	case key == "esc" || key == "q":
		return m, tea.Quit
	case key == "/":
		m.mode = filtering
	case at < 0:
	case steps[key] != 0:
		m = m.selecting(at + steps[key])
		return m, m.capture()
	case key == "enter":
		return m, m.jump(panes[at])
	case key == "r":
		return m, m.readPrompt(panes[at])
	case key == "n":
		m.mode, m.subject, m.name = naming, panes[at].ID, core.SanitizeLine(panes[at].Label)
	case key == "m":
		return m, m.toggleMute(panes[at])
	}
	return m, nil
}

// choose takes only a digit for an answer: no option is the default, so a stray Enter approves nothing.
func (m model) choose(key string) (tea.Model, tea.Cmd) {
	number, _ := strconv.Atoi(key)
	switch {
	case key == "esc" || key == "q":
		m.mode = browsing
	case key == "enter":
		m.mode = browsing
		return m, m.jump(m.prompt.Pane)
	case number >= 1 && number <= len(m.prompt.Options) && m.optionsFit():
		m.mode = sending
		return m, m.send(number)
	}
	return m, nil
}

// write handles a key while the filter or a name is being typed.
func (m model) write(key tea.KeyPressMsg) (tea.Model, tea.Cmd) {
	switch name := key.String(); {
	case name == "enter" && m.mode == naming:
		m.mode = browsing
		return m, m.saveName()
	case name == "enter" || name == "esc" && (m.mode == naming || m.filter == ""):
		m.mode = browsing
		return m, nil
	case name == "esc":
		m.mode = browsing
		return m.browse(name)
	case (name == "up" || name == "down") && m.mode == filtering:
		return m.browse(name)
	case name == "ctrl+u":
		return m.edit(func(string) string { return "" })
	case name == "backspace" || name == "ctrl+h":
		return m.edit(func(text string) string {
			_, size := utf8.DecodeLastRuneInString(text)
			return text[:len(text)-size]
		})
	}
	return m.edit(func(text string) string { return text + key.Text })
}

// edit changes the text that is being typed, if one is.
func (m model) edit(change func(string) string) (tea.Model, tea.Cmd) {
	switch m.mode {
	case naming:
		m.name = change(m.name)
	case filtering:
		m.filter = change(m.filter)
		m = m.selecting(0)
		return m, m.capture()
	}
	return m, nil
}
