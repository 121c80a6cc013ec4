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
	// leastPreview is how many lines of an agent's screen its task and message must leave.
	leastPreview = 3
	// leastWide is the width from which the list is a table.
	leastWide = 60
)

func (m model) narrow() bool { return m.width < leastWide }

func (m model) View() tea.View {
	var lines []string
	var cursor *tea.Cursor
	foot := m.foot()
	switch {
	case m.mode == helping:
		lines = m.helpLines()
		lines = lines[min(m.helpTop, m.helpBelow()):]
	case m.mode == offering:
		lines = m.menuLines()
	case m.reviewing():
		lines = m.dialog()
	case m.mode == passing:
		lines, cursor = m.passedPane()
	case m.mode == resuming:
		lines = m.endedList(max(1, m.height-frameLines))
	case len(m.roster.Agents) == 0 && m.filter == "":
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

func (m model) helpLines() []string {
	const keyWidth = 11
	lines := []string{m.rule(lang.Text("Keys"))}
	for _, key := range allKeys() {
		does := lipgloss.Wrap(key[1], max(1, m.width-keyWidth), "")
		lines = append(lines, strings.Split(lipgloss.JoinHorizontal(lipgloss.Top, bold.Width(keyWidth).Render("  "+key[0]), does), "\n")...)
	}
	return lines
}

// helpBelow is how many lines of the keys do not fit.
func (m model) helpBelow() int { return max(0, len(m.helpLines())+1-m.height) }

// abovePreview returns the list, a rule that says where the selected agent is, and its task and message.
func (m model) abovePreview() []string {
	lines := slices.Concat(m.head(), m.list(), m.endedList(m.height/12))
	pane, isAgent := m.selectedAgent()
	if all, at := m.entries(); at >= 0 && all[at].ended != nil {
		agent := all[at].ended
		about := []string{core.SanitizeLine(agent.Task), m.found.lines[agent.SessionID], lang.Text("It has ended. Enter resumes it.")}
		return slices.Concat(lines, []string{m.rule(core.SanitizeLine(agent.Agent), m.app().Path(agent.Dir))}, m.wrap(about))
	}
	if !isAgent {
		return lines
	}
	detail, scrolled := m.details[m.selected], ""
	if m.scroll > 0 {
		scrolled = fmt.Sprint("↑ ", m.scroll, " (esc)")
	}
	lines = append(lines, m.rule(scrolled, pane.ID, pane.Who(), roster.MemorySize(m.memory[pane.ID]), roster.Place(pane), m.app().Path(pane.Dir), detail.Branch, detail.Model))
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
	if message := roster.Message(pane, m.app().Now()); message != "" && (pane.State() != core.Blocked || pane.Outside() || m.narrow()) {
		lines = append(lines, m.wrap([]string{message})...)
	}
	if doing := m.details[pane.ID].Doing(pane, m.app().Now()); doing != "" {
		lines = append(lines, m.wrap([]string{doing})...)
	}
	if said := m.said(pane); said != "" {
		lines = append(lines, m.wrap([]string{"/ " + said})...)
	}
	switch draft := m.drafts[draftKey{pane: pane.ID}]; {
	case draft != nil && draft.refusal != "":
		lines = append(lines, m.wrap([]string{lang.Textf("Your prompt: %s", draft.refusal)})...)
	case draft != nil && m.narrow():
		lines = append(lines, "  "+draft.String())
	}
	return lines
}

func (m model) rule(items ...string) string {
	title := "── " + strings.Join(slices.DeleteFunc(items, func(item string) bool { return item == "" }), " · ") + " "
	return faint.Render(title + strings.Repeat("─", max(0, m.width-lipgloss.Width(title))))
}

// wrap breaks lines to the width, with a margin that is deeper where a line goes on, if there is room.
func (m model) wrap(lines []string) []string {
	const margin = "  "
	deeper := either(m.narrow(), margin, "     ")
	var wrapped []string
	for _, line := range lines {
		line = strings.ReplaceAll(lipgloss.Wrap(line, max(1, m.width-len(deeper)), ""), "\n", "\n"+deeper)
		wrapped = append(wrapped, strings.Split(margin+line, "\n")...)
	}
	return wrapped
}
