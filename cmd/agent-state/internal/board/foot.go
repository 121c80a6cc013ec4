package board

import (
	"slices"
	"strings"

	"charm.land/lipgloss/v2"

	"tmux-agent-state/core"
	"tmux-agent-state/core/plumbing/lang"
)

// foot returns the notice, if there is one, and the line of keys.
func (m model) foot() []string {
	var lines []string
	if m.notice != "" {
		for _, line := range m.wrap([]string{core.StripControls(m.notice)}) {
			lines = append(lines, bold.Render(line))
		}
	}
	switch {
	case m.words.ignored:
		lines = append(lines, m.warning(lang.Text("No field is open, so what you type is ignored."))...)
		return append(lines, m.keys("esc", lang.Text("use the keys again"))...)
	case m.mode == filtering:
		return append(lines, m.keysAfter(m.line.View(), "enter", lang.Text("done"), "esc", lang.Text("clear"))...)
	case m.mode == naming:
		return append(lines, m.keysAfter(m.line.View(), "enter", lang.Text("save"), "esc", lang.Text("cancel"))...)
	case m.mode == closing:
		return append(lines, m.closeFoot()...)
	case m.starting():
		return slices.Concat(lines, m.formHead(), strings.Split(m.text.View(), "\n"),
			m.keys("enter", lang.Text("start"), "tab", lang.Text("folder"), "shift+tab", lang.Text("kind"), "esc", lang.Text("back")))
	case m.mode == prompting || m.mode == explaining:
		title := lang.Textf("Prompt for %s", m.subject.Name())
		if m.mode == explaining {
			title = lang.Textf("Your words for option %d", m.option)
		} else if m.now {
			title = lang.Textf("Correct %s now", m.subject.Name())
		}
		return slices.Concat(lines, []string{m.rule(title)}, strings.Split(m.text.View(), "\n"),
			m.keys("enter", lang.Text("send"), "ctrl+j", lang.Text("new line"), "esc", lang.Text("back")))
	case m.mode == replying || m.mode == picking:
		return append(lines, m.reviewFoot()...)
	case m.mode == passing:
		return append(lines, m.passFoot()...)
	case m.mode == resuming:
		return append(lines, m.keys("enter", lang.Text("resume"), "esc", lang.Text("back"))...)
	case m.mode == offering:
		return append(lines, m.keys("enter", lang.Text("choose"), "esc", lang.Text("back"))...)
	case m.mode == helping && m.helpBelow() > 0:
		return append(lines, help("j k", lang.Text("scroll"), "esc", lang.Text("back")))
	case m.mode == helping:
		return append(lines, m.keys(lang.Text("any key"), lang.Text("back"))...)
	case m.mode == sending:
		return append(lines, "  "+lang.Text("Answering…"))
	case m.number != "":
		return append(lines, m.numberFoot()...)
	case len(m.roster.Agents) == 0 && m.filter == "":
		return append(lines, m.keys("+", lang.Text("new agent"), "q", lang.Text("quit"))...)
	}
	return append(lines, m.listKeys())
}

// listKeys begins with what the selected row most likely needs. It leaves out the keys that do not fit,
// but never those that show the others.
func (m model) listKeys() string {
	jump, prompt, reply := help("enter", lang.Text("jump")), help("p", lang.Text("prompt")), help("r", lang.Text("reply"))
	keys := []string{jump, prompt, reply}
	switch all, at := m.entries(); {
	case at < 0:
		keys = nil
	case all[at].heading():
		keys = []string{help("z", either(m.folded(all[at].group), lang.Text("unfold"), lang.Text("fold")))}
	case all[at].ended != nil:
		keys = []string{help("enter", lang.Text("resume"))}
	case m.narrow() && all[at].State() == core.Blocked:
		keys = []string{reply, jump, prompt}
	}
	keys = append(keys, help("/", lang.Text("filter")), help("+", lang.Text("new agent")),
		help("x", lang.Text("interrupt")), help("i", lang.Text("type")), help("v", lang.Text("group")))
	last := help("space", lang.Text("menu"), "?", lang.Text("keys"))
	if !m.narrow() {
		last += help("q", lang.Text("quit"))
	}
	for len(keys) > 0 && lipgloss.Width(strings.Join(keys, "")+last) > m.width {
		keys = keys[:len(keys)-1]
	}
	return strings.Join(keys, "") + last
}

// help takes keys and what they do, in turn.
func help(pairs ...string) string {
	var line strings.Builder
	for pair := range slices.Chunk(pairs, 2) {
		line.WriteString("  " + bold.Render(pair[0]) + " " + faint.Render(pair[1]))
	}
	return line.String()
}

// keys is help in as many lines as the width needs, if the height allows.
func (m model) keys(pairs ...string) []string { return m.keysAfter("", pairs...) }

func (m model) keysAfter(start string, pairs ...string) []string {
	parts := []string{start}
	for pair := range slices.Chunk(pairs, 2) {
		parts = append(parts, help(pair...))
	}
	lines := m.flow(parts)
	return lines[:min(len(lines), max(1, m.height/6))]
}

// flow puts as many parts in each line as fit.
func (m model) flow(parts []string) []string {
	lines := []string{""}
	for _, part := range parts {
		if last := lines[len(lines)-1]; last != "" && lipgloss.Width(last+part) > m.width {
			lines = append(lines, "")
		}
		lines[len(lines)-1] += part
	}
	return lines
}
