package board

import (
	tea "charm.land/bubbletea/v2"

	"tmux-agent-state/cmd/agent-state/internal/roster"
	"tmux-agent-state/core"
	"tmux-agent-state/core/plumbing/lang"
)

// wheelLines is how far one notch of the wheel scrolls the preview.
const wheelLines = 3

// allKeys is what ? shows.
func allKeys() [][2]string {
	return [][2]string{
		{"j k ↓ ↑", lang.Text("Move; also PgDn, PgUp, g, G, a click and the wheel")},
		{"J K", lang.Text("Scroll the preview; also ctrl+d, ctrl+u and the wheel")},
		{"enter", lang.Text("Jump to the agent")},
		{"p", lang.Text("Write the next prompt, or take back one that waits")},
		{"r", lang.Text("Read its dialog and reply; t there adds your words")},
		{"i", lang.Textf("Pass your keys to its pane, until %s", endPass)},
		{"x", lang.Text("Interrupt its turn")},
		{"u", lang.Text("Mark as seen or unseen")},
		{"d", lang.Text("Dismiss its failure")},
		{"h H", lang.Text("Hide it until it changes; show the hidden")},
		{"a", lang.Text("Switch auto-continue on or off")},
		{"n", lang.Text("Name it")},
		{"m", lang.Text("Mute or unmute its alerts")},
		{"R", lang.Text("Resume an agent that was lost or has crashed")},
		{"/", lang.Text("Filter")},
		{"esc", lang.Text("Go back, clear the filter, or quit")},
		{"q", lang.Text("Quit")},
	}
}

func (m model) press(key tea.KeyPressMsg) (tea.Model, tea.Cmd) {
	name, warned := key.String(), m.warned
	m.notice, m.warned = "", ""
	switch {
	case m.mode == sending: // a key now would act on what the person has not seen yet
		return m, nil
	case m.mode == passing:
		return m.passKey(key)
	case m.leaves(name) && name != warned && m.promptWaits():
		m.notice, m.warned = lang.Textf("A prompt still waits, and is sent only while the board is open. Press %s again to leave.", name), name
		return m, nil
	case name == "ctrl+c":
		return m, tea.Quit
	case m.mode == helping:
		m.mode = browsing
		return m, nil
	case m.mode == resuming:
		return m.resume(name)
	case m.mode == browsing:
		return m.browse(name)
	case m.mode == replying || m.mode == picking:
		return m.choose(key)
	case m.mode == prompting || m.mode == explaining:
		return m.writeText(key)
	}
	return m.writeLine(key)
}

// leaves reports whether a key closes the board.
func (m model) leaves(key string) bool {
	switch key {
	case "enter":
		return m.app().InTmux && (m.mode == browsing || m.mode == replying)
	case "q", "esc":
		return m.mode == browsing && (key == "q" || m.filter == "" && m.scroll == 0)
	}
	return key == "ctrl+c"
}

func (m model) browse(key string) (tea.Model, tea.Cmd) {
	panes, at := m.shown()
	page := m.listHeight()
	steps := map[string]int{
		"down": 1, "j": 1, "ctrl+n": 1, "up": -1, "k": -1, "ctrl+p": -1, "pgdown": page, "pgup": -page,
		"end": len(panes), "G": len(panes), "home": -len(panes), "g": -len(panes),
	}
	half := max(1, m.previewHeight()/2)
	scrolls := map[string]int{"K": 1, "J": -1, "ctrl+u": half, "ctrl+d": -half, "esc": -m.scroll}
	switch {
	case scrolls[key] != 0:
		m = m.scrolled(scrolls[key])
		return m, m.capture()
	case key == "esc" && m.filter != "":
		m.filter = ""
		m = m.withRoster(m.roster)
		return m, m.capture()
	case key == "esc" || key == "q":
		return m, tea.Quit
	case key == "/":
		m = m.withLine(filtering, "  /", m.filter)
	case key == "R":
		m = m.startResuming()
	case key == "?":
		m.mode = helping
	case key == "H":
		m.showHidden = !m.showHidden
		m = m.withRoster(m.roster)
		return m, m.capture()
	case at < 0 && (key == "p" || key == "n" || key == "i"):
		m.notice, m.words.ignored = lang.Text("No agent is selected."), true
	case at < 0:
	case steps[key] != 0:
		m = m.selecting(at + steps[key])
		return m, m.capture()
	case key == "enter":
		return m, m.jump(panes[at])
	case panes[at].Outside():
		m.notice, m.words.ignored = outsideAdvice(), key == "p" || key == "n" || key == "i"
	case key == "r":
		m.expectWords() // there may be no dialog for them
		return m, m.readPrompt(panes[at])
	case key == "n":
		m.subject = panes[at]
		m = m.withLine(naming, "  "+lang.Text("Name: "), core.SanitizeLine(panes[at].Label))
	case key == "p":
		m = m.withText(prompting, panes[at])
	case key == "i":
		return m.startPassing(panes[at])
	case key == "a":
		return m, m.toggleAuto(panes[at])
	case key == "x":
		return m, m.interrupt(panes[at])
	case key == "u":
		return m, m.editRecord(panes[at], roster.ToggleSeen)
	case key == "d":
		return m, m.editRecord(panes[at], roster.Dismiss)
	case key == "h":
		m.answered = ""
		return m, m.toggleHidden(panes[at])
	case key == "m":
		return m, m.toggleMute(panes[at])
	}
	return m, nil
}

// point handles the mouse. It only ever selects and scrolls.
func (m model) point(msg tea.MouseMsg) (tea.Model, tea.Cmd) {
	panes, at := m.shown()
	mouse, top := msg.Mouse(), m.listTop()
	row, rows := mouse.Y-headLines, min(len(panes), m.listHeight())
	_, click := msg.(tea.MouseClickMsg)
	step := map[tea.MouseButton]int{tea.MouseWheelDown: 1, tea.MouseWheelUp: -1}[mouse.Button]
	switch {
	case m.reviewing():
		m.review.top += step * wheelLines
		return m, nil
	case m.mode == passing:
		return m, nil
	case step != 0 && row >= rows:
		m = m.scrolled(-step * wheelLines)
	case m.mode != browsing && m.mode != filtering:
		return m, nil
	case step != 0:
		m = m.selecting(at + step)
	case click && mouse.Button == tea.MouseLeft && row >= 0 && row < rows:
		m = m.selecting(top + row)
	default:
		return m, nil
	}
	return m, m.capture()
}

// scrolled moves the preview back by so many lines, as far as there are any.
func (m model) scrolled(lines int) model {
	m.scroll = max(0, m.scroll+lines)
	if m.preview.history && m.preview.pane == m.selected {
		m.scroll = min(m.scroll, max(0, len(m.preview.lines)-m.previewHeight()))
	}
	m.preview.history = m.preview.history && m.scroll > 0
	return m
}
