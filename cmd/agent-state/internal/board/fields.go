package board

import (
	"strings"
	"time"

	"charm.land/bubbles/v2/textarea"
	"charm.land/bubbles/v2/textinput"
	tea "charm.land/bubbletea/v2"
	"charm.land/lipgloss/v2"

	"tmux-agent-state/core"
	"tmux-agent-state/core/act/input"
	"tmux-agent-state/core/plumbing/lang"
)

const (
	// maxLines is where a textarea silently cuts a paste short.
	maxLines = 10000
	// tabSign stands for a tab, which a textarea would turn into spaces.
	tabSign = "␉"
)

// toField also makes one line break of CR LF, where a textarea would make two.
var toField = strings.NewReplacer("\r\n", "\n", "\r", "\n", "\t", tabSign)

// withLine opens the field for the filter or a name.
func (m model) withLine(mode mode, label, value string) model {
	m.mode, m.line = mode, textinput.New()
	m.line.Prompt = label
	m.line.SetStyles(textinput.Styles{})
	m.line.KeyMap.Paste.Unbind() // the terminal pastes
	m.line.Focus()
	m.fitField()
	m.line.SetValue(value)
	return m
}

// withText opens the field for a prompt or an option's words, with the draft if there is one.
// A prompt that still waits is taken back, and joins the field's text once that has worked.
func (m model) withText(mode mode, pane core.Pane) model {
	m.mode, m.subject = mode, pane
	text := ""
	switch kept := m.drafts[m.editing()]; {
	case kept == nil:
	case kept.cancel != nil:
		kept.cancel()
		text, kept.sendMore, kept.urgedUntil = kept.more, false, time.Time{}
	default:
		text = kept.text
	}
	m.text = textarea.New()
	m.text.Prompt, m.text.ShowLineNumbers, m.text.MaxHeight = "  ", false, 0
	m.text.SetStyles(textarea.Styles{Focused: textarea.StyleState{Selection: field}})
	m.text.KeyMap.InsertNewline.SetKeys("ctrl+j", "alt+enter", "shift+enter")
	m.text.KeyMap.Paste.Unbind()
	m.text.KeyMap.CopySelection.Unbind()
	m.text.Focus()
	m.fitField()
	m.text, _ = m.text.Update(tea.PasteMsg{Content: toField.Replace(text)})
	return m
}

func (m *model) fitField() {
	hints := 26 // the columns of the keys beside a line
	if m.narrow() {
		hints = 1 // they stand below it
	}
	switch m.mode {
	case filtering, naming:
		m.line.SetWidth(max(1, m.width-lipgloss.Width(m.line.Prompt)-hints))
	case prompting, explaining:
		m.text.SetWidth(m.width)
		m.text.SetHeight(max(1, m.height/6))
	}
}

func (m model) paste(text string) (tea.Model, tea.Cmd) {
	switch m.mode {
	case filtering, naming:
		return m.editLine(tea.PasteMsg{Content: core.SanitizeLine(text)})
	case prompting, explaining:
		if m.keyboard.garbled.Load() || input.CheckEncoding(text) != nil {
			m.notice = lang.Text("Nothing was pasted: the text is not UTF-8. Convert it with iconv.")
			return m, nil
		}
		text = toField.Replace(text)
		if m.text.LineCount()+strings.Count(text, "\n") <= maxLines {
			return m.editText(tea.PasteMsg{Content: text})
		}
		m.notice = lang.Textf("Nothing was pasted: the field holds %d lines. Use agent-state send.", maxLines)
	case passing:
		if !m.keyboard.garbled.Load() {
			return m, m.enqueue(input.Stroke{Paste: text})
		}
		m.notice = lang.Text("Nothing was pasted: the text is not UTF-8. Convert it with iconv.")
	default:
		m.words.ignored = m.mode != sending // an Enter may follow
	}
	return m, nil
}

// writeLine handles a key while the filter or a name is being typed.
func (m model) writeLine(key tea.KeyPressMsg) (tea.Model, tea.Cmd) {
	switch name := key.String(); {
	case name == "enter" && m.mode == naming:
		m.mode = browsing
		return m, m.saveName()
	case name == "enter" || name == "esc" && (m.mode == naming || m.filter == ""):
		m.mode = browsing
		return m, nil
	case name == "esc":
		m.mode, m.scroll = browsing, 0
		return m.browse(name)
	case (name == "up" || name == "down") && m.mode == filtering:
		return m.browse(name)
	}
	return m.editLine(key)
}

func (m model) editLine(msg tea.Msg) (tea.Model, tea.Cmd) {
	m.line, _ = m.line.Update(msg)
	if m.mode != filtering || m.line.Value() == m.filter {
		return m, nil
	}
	m.answered = ""
	m, search := m.withFilter(m.line.Value())
	m = m.atFirst()
	return m, tea.Batch(m.capture(), search)
}

// writeText handles a key while a prompt or an option's words are being typed.
func (m model) writeText(key tea.KeyPressMsg) (tea.Model, tea.Cmd) {
	switch key.String() {
	case "esc":
		m.mode = browsing
		return m, nil
	case "enter":
		return m.send()
	}
	return m.editText(key)
}

// editText keeps the draft up to date, so that no way of leaving the field loses it.
func (m model) editText(msg tea.Msg) (tea.Model, tea.Cmd) {
	m.text, _ = m.text.Update(msg)
	key, text := m.editing(), strings.ReplaceAll(m.text.Value(), tabSign, "\t")
	if kept := m.drafts[key]; kept != nil && kept.cancel != nil {
		kept.more = text
		return m, nil
	}
	delete(m.drafts, key)
	if strings.TrimSpace(text) != "" {
		m.drafts[key] = &draft{name: m.subject.Name(), text: text}
	}
	return m, nil
}
