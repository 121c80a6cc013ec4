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
		{"1-9", lang.Text("Type an agent's number; enter then jumps, and tab selects")},
		{"space", lang.Text("List what can be done with the row; also a right click")},
		{"p P", lang.Text("Write the next prompt, or take it back; correct it now")},
		{"r", lang.Text("Read its dialog and reply; t there adds your words")},
		{"i", lang.Textf("Pass your keys to its pane, until %s", endPass)},
		{"x", lang.Text("Interrupt its turn")},
		{"y", lang.Text("Copy its answer")},
		{"f", lang.Text("Pin it to the top, or unpin it")},
		{"v z", lang.Text("Group by session or project; fold or unfold, also with ← →")},
		{"u d", lang.Text("Mark as seen or unseen; dismiss its failure")},
		{"h H", lang.Text("Hide it until it changes; show the hidden")},
		{"a", lang.Text("Switch auto-continue on or off")},
		{"n m", lang.Text("Name it; mute or unmute its alerts")},
		{"+ X", lang.Text("Start an agent in its folder; close it")},
		{"R", lang.Text("Resume an agent that has ended")},
		{"/", lang.Text("Filter, and search the conversations")},
		{"esc", lang.Text("Go back, clear the filter, or quit")},
		{"q", lang.Text("Quit")},
	}
}

func (m model) press(key tea.KeyPressMsg) (tea.Model, tea.Cmd) {
	name, warned, digits := key.String(), m.warned, m.number
	leaves := m.leaves(name)
	m.notice, m.warned, m.number = "", "", ""
	switch {
	case m.mode == sending: // a key now would act on what the person has not seen yet
		return m, nil
	case m.mode == passing:
		return m.passKey(key)
	case leaves && name != warned && m.promptWaits():
		m.notice, m.warned = lang.Textf("A prompt still waits, and is sent only while the board is open. Press %s again to leave.", name), name
		m.number = digits
		return m, nil
	case name == "ctrl+c":
		return m, tea.Quit
	case m.mode == helping:
		return m.scrollHelp(name), nil
	case m.mode == closing:
		return m.confirmClose(key)
	case m.starting():
		return m.fillForm(key)
	case m.mode == offering:
		return m.offer(key)
	case m.mode == resuming:
		return m.resume(name)
	case m.mode == browsing:
		if next, cmd, taken := m.dial(digits, name); taken {
			return next, cmd
		}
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
		_, onAgent := m.selectedAgent()
		jumps := m.mode == browsing && (onAgent || m.number != "") || m.mode == offering && onAgent && m.menu.at == 0
		return !m.staysOpen() && (jumps || m.mode == replying)
	case "q", "esc":
		return m.mode == browsing && (key == "q" || m.filter == "" && m.scroll == 0 && m.number == "")
	}
	return key == "ctrl+c"
}

// scrollHelp moves through the keys if they do not fit. Any other key goes back.
func (m model) scrollHelp(key string) model {
	step := map[string]int{"down": 1, "j": 1, "up": -1, "k": -1, "space": m.height / 2, "pgdown": m.height / 2, "pgup": -m.height / 2}[key]
	if step == 0 || m.helpBelow() == 0 {
		m.mode = browsing
	}
	m.helpTop = max(0, min(m.helpTop+step, m.helpBelow()))
	return m
}

func (m model) browse(key string) (tea.Model, tea.Cmd) {
	all, at := m.entries()
	page := m.listHeight()
	steps := map[string]int{
		"down": 1, "j": 1, "ctrl+n": 1, "up": -1, "k": -1, "ctrl+p": -1, "pgdown": page, "pgup": -page,
		"end": len(all), "G": len(all), "home": -len(all), "g": -len(all),
	}
	half := max(1, m.previewHeight()/2)
	scrolls := map[string]int{"K": 1, "J": -1, "ctrl+u": half, "ctrl+d": -half, "esc": -m.scroll}
	switch {
	case scrolls[key] != 0:
		m = m.scrolled(scrolls[key])
		return m, m.capture()
	case key == "esc" && m.filter != "":
		m, _ = m.withFilter("")
		m = m.withRoster(m.roster)
		return m, m.capture()
	case key == "esc" || key == "q":
		return m, tea.Quit
	case key == "/":
		m = m.withLine(filtering, "  /", m.filter)
	case key == "R":
		m = m.startResuming()
	case key == "?":
		m.mode, m.helpTop = helping, 0
	case key == "+" && at < 0:
		m = m.withForm(entry{})
	case key == "+":
		m = m.withForm(all[at])
	case key == "v":
		return m.regroup()
	case key == "H":
		m.showHidden = !m.showHidden
		m = m.withRoster(m.roster)
		return m, m.capture()
	case (at < 0 || !all[at].agent()) && opensField(key):
		m.notice, m.words.ignored = lang.Text("No agent is selected."), true
	case at < 0:
	case steps[key] != 0:
		m = m.selecting(at + steps[key])
		return m, m.capture()
	case key == "space":
		m = m.withMenu(all[at])
	case key == "left" || key == "right":
		return m.fold(all[at], key == "left")
	case key == "z" || key == "enter" && all[at].heading():
		return m.fold(all[at], !m.folded(all[at].group))
	case key == "enter" && all[at].ended != nil:
		return m.reopen(*all[at].ended)
	case all[at].agent():
		return m.act(key, all[at].Pane)
	}
	return m, nil
}

// opensField reports whether words are likely to follow a key.
func opensField(key string) bool { return key == "p" || key == "P" || key == "n" || key == "i" }

// act handles a key that is about one agent.
func (m model) act(key string, pane core.Pane) (tea.Model, tea.Cmd) {
	switch {
	case key == "enter":
		return m, m.jump(pane)
	case key == "f":
		return m.togglePin(pane)
	case pane.Outside():
		m.notice, m.words.ignored = outsideAdvice(), opensField(key)
	case key == "y":
		return m, m.copyAnswer(pane)
	case key == "r":
		m.expectWords() // there may be no dialog for them
		return m, m.readPrompt(pane)
	case key == "n":
		m.subject = pane
		m = m.withLine(naming, "  "+lang.Text("Name: "), core.SanitizeLine(pane.Label))
	case key == "p" || key == "P":
		m.now = key == "P"
		m = m.withText(prompting, pane)
	case key == "X":
		m = m.askToClose(pane)
	case key == "i":
		return m.startPassing(pane)
	case key == "a":
		return m, m.toggleAuto(pane)
	case key == "x":
		return m, m.interrupt(pane)
	case key == "u":
		return m, m.editRecord(pane, roster.ToggleSeen)
	case key == "d":
		return m, m.editRecord(pane, roster.Dismiss)
	case key == "h":
		m.answered = ""
		return m, m.toggleHidden(pane)
	case key == "m":
		return m, m.toggleMute(pane)
	}
	return m, nil
}

// point handles the mouse. At the list it only selects, scrolls, folds and opens the menu.
func (m model) point(msg tea.MouseMsg) (tea.Model, tea.Cmd) {
	all, at := m.entries()
	mouse, top := msg.Mouse(), m.listTop()
	row, rows := mouse.Y-len(m.head())-m.headings(), min(len(all), m.listHeight())
	_, click := msg.(tea.MouseClickMsg)
	step := map[tea.MouseButton]int{tea.MouseWheelDown: 1, tea.MouseWheelUp: -1}[mouse.Button]
	switch {
	case m.reviewing():
		m.review.top += step * wheelLines
		return m, nil
	case m.mode == offering && click:
		return m.clickMenu(mouse.Y)
	case m.mode == passing || m.mode == offering:
		return m, nil
	case step != 0 && row >= rows:
		m = m.scrolled(-step * wheelLines)
	case m.mode != browsing && m.mode != filtering:
		return m, nil
	case step != 0:
		m = m.selecting(at + step)
	case !click || row < 0 || row >= rows:
		return m, nil
	case mouse.Button == tea.MouseRight:
		m = m.selecting(top + row).withMenu(all[top+row])
	case all[top+row].heading():
		return m.selecting(top+row).fold(all[top+row], !m.folded(all[top+row].group))
	default:
		m = m.selecting(top + row)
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
