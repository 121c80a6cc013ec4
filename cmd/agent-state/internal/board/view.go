package board

import (
	"fmt"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"
	"charm.land/lipgloss/v2"

	"tmux-agent-state/cmd/agent-state/internal/format"
	"tmux-agent-state/cmd/agent-state/internal/roster"
	"tmux-agent-state/core"
	"tmux-agent-state/core/plumbing/lang"
)

const (
	// fullPercent is how full a context is when it turns red.
	fullPercent = 80
	maxDetail   = 18
	// frameLines are the counts, the heading, the preview's rule and the help line.
	frameLines = 4
	// headLines are the two of them above the first row.
	headLines = 2
	// leastPreview is how many lines of an agent's screen its task and message must leave.
	leastPreview = 3
)

func (m model) View() tea.View {
	var lines []string
	var cursor *tea.Cursor
	foot := m.foot()
	switch {
	case m.mode == helping:
		lines = []string{m.rule(lang.Text("Keys"))}
		for _, key := range allKeys() {
			lines = append(lines, "  "+bold.Width(9).Render(key[0])+key[1])
		}
	case m.reviewing():
		lines = m.dialog()
	case m.mode == passing:
		lines, cursor = m.passedPane()
	case m.mode == resuming:
		lines = m.endedList(max(1, m.height-frameLines))
	case len(m.roster.Agents) == 0:
		lines = append(m.wrap(strings.Split(m.roster.Empty(), "\n")), m.endedList(m.listHeight())...)
	default:
		lines = m.abovePreview()
		if m.preview.pane == m.selected {
			height := max(0, m.height-len(foot)-len(lines))
			end := max(min(height, len(m.preview.lines)), len(m.preview.lines)-m.scroll)
			lines = append(lines, m.preview.lines[max(0, end-height):end]...)
		}
	}
	foot = foot[max(0, len(foot)-m.height):] // the keys matter most
	room := m.height - len(foot)
	lines = append(append(lines, make([]string, room)...)[:room], foot...)
	for i, line := range lines {
		lines[i] = format.Cut(line, m.width)
	}
	view := tea.NewView(strings.Join(lines, "\n"))
	view.AltScreen, view.MouseMode = true, tea.MouseModeCellMotion
	view.Cursor = cursor
	return view
}

func (m model) counts() string {
	var parts []string
	counts := m.roster.Counts()
	for _, status := range core.Marks {
		if counts[status] > 0 {
			parts = append(parts, strings.TrimLeft(m.mark(status)+" "+lang.Textf("%d %s", counts[status], lang.Text(string(status))), " "))
		}
	}
	if hidden := m.hidden(); hidden > 0 {
		parts = append(parts, faint.Render(lang.Textf("%d hidden (H)", hidden)))
	}
	if panes, at := m.shown(); m.filter != "" || len(panes) > m.listHeight() {
		parts = append(parts, faint.Render(strings.TrimSuffix(lang.Textf("%d of %d /%s", at+1, len(panes), m.filter), " /")))
	}
	return "  " + strings.Join(parts, "   ")
}

func (m model) hidden() (count int) {
	for _, pane := range m.roster.Agents {
		if pane.Hidden {
			count++
		}
	}
	return count
}

// listHeight is how many agents are shown at once. The preview gets the other half of the screen.
func (m model) listHeight() int { return max(1, (m.height-frameLines)/2) }

// listTop is the index of the agent in the first row.
func (m model) listTop() int {
	panes, at := m.shown()
	return max(0, min(at-m.listHeight()/2, len(panes)-m.listHeight()))
}

func (m model) list() []string {
	panes, _ := m.shown()
	switch {
	case len(panes) == 0 && m.filter == "":
		return []string{"", "  " + lang.Text("Every agent is hidden. H shows them.")}
	case len(panes) == 0:
		return []string{"", "  " + lang.Text("No agent matches. Esc clears the filter.")}
	}
	top := m.listTop()
	rows := [][]string{lang.Texts("NAME", "STATE", "FOR", "AGENT", "WINDOW", "BRANCH", "MODEL", "CONTEXT", "TASK", "MESSAGE")}
	rows[0][0] = strings.Repeat(" ", m.markWidth()+3) + rows[0][0] // past the cursor and the mark
	if m.width < roster.Wide {
		rows[0][len(rows[0])-1] = lang.Text("MESSAGE OR TASK")
	}
	names := m.roster.ShortNames(m.width)
	for _, pane := range panes[top:min(len(panes), top+m.listHeight())] {
		rows = append(rows, m.row(pane, names[pane.ID]))
	}
	lines := format.Fit(rows, m.width, lang.Texts("MODEL", "BRANCH", "WINDOW", "AGENT")...)
	lines[0] = faint.Render(lines[0])
	return lines
}

func (m model) row(pane core.Pane, name string) []string {
	detail := m.details[pane.ID]
	cursor, context := " ", detail.Context()
	task, message := format.Cut(roster.Task(pane), m.width/5), roster.Message(pane, m.app().Now())
	if m.width < roster.Wide {
		task = ""
		if message == "" && roster.Task(pane) != "" {
			message = faint.Render(roster.Task(pane))
		}
	}
	if pane.ID == m.selected {
		cursor, name = bold.Render("›"), field.Render(name)
	}
	if pane.Auto {
		name += faint.Render(" " + lang.Text("auto"))
	}
	if pane.Muted {
		name += faint.Render(" " + lang.Text("muted"))
	}
	if pane.Hidden {
		name += faint.Render(" " + lang.Text("hidden"))
	}
	if draft := m.drafts[draftKey{pane: pane.ID}]; draft != nil {
		message = draft.String()
	}
	if detail.Window > 0 && detail.Used*100 >= detail.Window*fullPercent {
		context = red.Render(context)
	}
	return []string{
		cursor + " " + lipgloss.PlaceHorizontal(m.markWidth(), lipgloss.Left, m.mark(pane.Mark())) + " " + name, roster.State(pane), roster.Age(pane, m.app().Now()),
		format.Cut(pane.Who(), maxDetail), format.Cut(roster.Place(pane), maxDetail), format.Cut(detail.Branch, maxDetail),
		detail.Model, context, task, message,
	}
}

// abovePreview returns the list, a rule that says where the selected agent is, and its task and message.
func (m model) abovePreview() []string {
	lines := slices.Concat([]string{m.counts()}, m.list(), m.endedList(m.height/12))
	panes, at := m.shown()
	if at < 0 {
		return lines
	}
	pane, detail, scrolled := panes[at], m.details[m.selected], ""
	if m.scroll > 0 {
		scrolled = fmt.Sprint("↑ ", m.scroll, " (esc)")
	}
	lines = append(lines, m.rule(scrolled, pane.ID, pane.Who(), roster.Place(pane), m.app().Path(pane.Dir), detail.Branch, detail.Model))
	if about := m.about(pane); len(about) > 0 && len(about)+leastPreview < m.height-len(m.foot())-len(lines) {
		lines = slices.Concat(lines, about, []string{faint.Render(strings.Repeat("─", m.width))})
	}
	return lines
}

func (m model) previewHeight() int { return max(1, m.height-len(m.abovePreview())-len(m.foot())) }

// about returns the task and the message, for which a row has too little room. A dialog shows in the preview itself.
func (m model) about(pane core.Pane) []string {
	var lines []string
	if task := roster.Task(pane); task != "" {
		lines = append(lines, "  "+bold.Render(task))
	}
	if message := roster.Message(pane, m.app().Now()); message != "" && (pane.State() != core.Blocked || pane.Outside()) {
		lines = append(lines, m.wrap([]string{message})...)
	}
	if draft := m.drafts[draftKey{pane: pane.ID}]; draft != nil && draft.refusal != "" {
		lines = append(lines, m.wrap([]string{lang.Textf("Your prompt: %s", draft.refusal)})...)
	}
	return lines
}

func (m model) rule(items ...string) string {
	title := "── " + strings.Join(slices.DeleteFunc(items, func(item string) bool { return item == "" }), " · ") + " "
	return faint.Render(title + strings.Repeat("─", max(0, m.width-lipgloss.Width(title))))
}

// wrap breaks lines to the width, with a margin that is deeper where a line goes on.
func (m model) wrap(lines []string) []string {
	const margin, deeper = "  ", "     "
	var wrapped []string
	for _, line := range lines {
		line = strings.ReplaceAll(lipgloss.Wrap(line, max(1, m.width-len(deeper)), ""), "\n", "\n"+deeper)
		wrapped = append(wrapped, strings.Split(margin+line, "\n")...)
	}
	return wrapped
}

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
		return append(lines, help("esc", lang.Text("use the keys again")))
	case m.mode == filtering:
		return append(lines, m.line.View()+help("enter", lang.Text("done"), "esc", lang.Text("clear")))
	case m.mode == naming:
		return append(lines, m.line.View()+help("enter", lang.Text("save"), "esc", lang.Text("cancel")))
	case m.mode == prompting || m.mode == explaining:
		title := lang.Textf("Prompt for %s", m.subject.Name())
		if m.mode == explaining {
			title = lang.Textf("Your words for option %d", m.option)
		}
		return slices.Concat(lines, []string{m.rule(title)}, strings.Split(m.text.View(), "\n"),
			[]string{help("enter", lang.Text("send"), "ctrl+j", lang.Text("new line"), "esc", lang.Text("back"))})
	case m.mode == replying || m.mode == picking:
		return append(lines, m.reviewFoot()...)
	case m.mode == passing:
		return append(lines, m.passFoot()...)
	case m.mode == resuming:
		return append(lines, help("enter", lang.Text("resume"), "esc", lang.Text("back")))
	case m.mode == helping:
		return append(lines, help(lang.Text("any key"), lang.Text("back")))
	case m.mode == sending:
		return append(lines, "  "+lang.Text("Answering…"))
	case len(m.roster.Agents) == 0:
		return append(lines, help("q", lang.Text("quit")))
	}
	return append(lines, m.listKeys())
}

// listKeys leaves out the keys that do not fit, but never the one that shows them all.
func (m model) listKeys() string {
	keys := []string{
		"enter", lang.Text("jump"), "p", lang.Text("prompt"), "r", lang.Text("reply"),
		"x", lang.Text("interrupt"), "/", lang.Text("filter"), "i", lang.Text("type"),
	}
	last := help("?", lang.Text("keys"), "q", lang.Text("quit"))
	for len(keys) > 0 && lipgloss.Width(help(keys...)+last) > m.width {
		keys = keys[:len(keys)-2]
	}
	return help(keys...) + last
}

// help takes keys and what they do, in turn.
func help(pairs ...string) string {
	var line strings.Builder
	for pair := range slices.Chunk(pairs, 2) {
		line.WriteString("  " + bold.Render(pair[0]) + " " + faint.Render(pair[1]))
	}
	return line.String()
}
