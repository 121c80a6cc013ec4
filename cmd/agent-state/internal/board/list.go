package board

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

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
)

// head returns the lines above the list.
func (m model) head() []string {
	parts := m.counts(m.roster.Agents, !m.narrow())
	if hidden := m.hidden(); hidden > 0 {
		parts = append(parts, "  "+faint.Render(lang.Textf("%d hidden (H)", hidden)))
	}
	if all, at := m.entries(); m.filter != "" || len(all) > m.listHeight() {
		place := lang.Textf("%d of %d /%s", agentsIn(all[:at+1]), agentsIn(all), m.filter)
		parts = append(parts, "  "+faint.Render(strings.TrimSuffix(place, " /")))
	}
	if m.searching() {
		parts = append(parts, "  "+faint.Render(lang.Text("searching…")))
	}
	style := faint
	if slices.ContainsFunc(m.plans, func(w core.PlanWindow) bool { return w.NearlyUsed() && w.Current(m.app().Now()) }) {
		style = red
	}
	for plan := range strings.SplitSeq(m.roster.PlanLine(m.plans), " · ") {
		if lipgloss.Width(plan) > m.width-2 { // its age must not be cut off
			plan = strings.ReplaceAll(plan, " (", "\n(")
		}
		for part := range strings.Lines(plan) {
			parts = append(parts, "  "+style.Render(strings.TrimSpace(part)))
		}
	}
	lines := m.flow(parts)
	if len(m.found.unread) > 0 {
		lines = append(lines, "  "+faint.Render(lang.Textf("Could not search: %s", strings.Join(m.found.unread, lang.Text(", ")))))
	}
	return lines
}

func agentsIn(entries []entry) (count int) {
	for _, at := range entries {
		if !at.heading() {
			count++
		}
	}
	return count
}

// counts returns how many of the agents have each mark. A mark that is blank always gets its word.
func (m model) counts(agents []core.Pane, worded bool) (parts []string) {
	counts := roster.Roster{Agents: agents}.Counts()
	for _, status := range core.Marks {
		mark, words := strings.TrimSpace(m.mark(status)), lang.Textf("%d %s", counts[status], lang.Text(string(status)))
		switch {
		case counts[status] == 0:
		case mark == "":
			parts = append(parts, "  "+words)
		case worded:
			parts = append(parts, "  "+mark+" "+words+" ")
		default:
			parts = append(parts, fmt.Sprint("  ", mark, counts[status]))
		}
	}
	return parts
}

func (m model) hidden() (count int) {
	for _, pane := range m.roster.Agents {
		if pane.Hidden {
			count++
		}
	}
	return count
}

// listHeight is how many entries are shown at once. The preview gets the other half of the screen, and less in a side bar.
func (m model) listHeight() int {
	if m.narrow() {
		return max(1, (m.height-frameLines)*2/3)
	}
	return max(1, (m.height-frameLines)/2)
}

// listTop is the index of the entry in the first row.
func (m model) listTop() int {
	all, at := m.entries()
	return max(0, min(at-m.listHeight()/2, len(all)-m.listHeight()))
}

// headings is how many lines the names of the columns take.
func (m model) headings() int {
	if m.narrow() {
		return 0
	}
	return 1
}

func (m model) list() []string {
	all, _ := m.entries()
	switch {
	case len(all) == 0 && m.filter == "":
		return m.wrap([]string{"", lang.Text("Every agent is hidden. H shows them.")})
	case len(all) == 0:
		return m.wrap([]string{"", lang.Text("No agent matches. Esc clears the filter.")})
	}
	top := m.listTop()
	visible := all[top:min(len(all), top+m.listHeight())]
	table := m.table
	if m.narrow() {
		table = m.narrowTable
	}
	lines := table(visible)
	for i, at := range visible {
		if at.heading() {
			lines[1+i] = m.heading(at)
		}
	}
	return lines[1-m.headings():]
}

// table returns the names of the columns and a line for each entry, which for a heading is empty.
func (m model) table(entries []entry) []string {
	rows := [][]string{lang.Texts("NAME", "STATE", "FOR", "NO.", "AGENT", "WINDOW", "BRANCH", "MODEL", "CONTEXT", "MEMORY", "TASK", "MESSAGE")}
	rows[0][0] = strings.Repeat(" ", m.markWidth()+3) + rows[0][0] // past the cursor and the mark
	if m.width < roster.Wide {
		rows[0][len(rows[0])-1] = lang.Text("MESSAGE OR TASK")
	}
	names := m.roster.ShortNames(m.width)
	for _, at := range entries {
		row := make([]string, len(rows[0]))
		switch {
		case at.ended != nil:
			copy(row, []string{m.name(at, format.CutMiddle(at.title(), maxDetail)), reason(*at.ended), m.endedFor(*at.ended), "", core.SanitizeLine(at.ended.Agent)})
			row[len(row)-1] = cmp.Or(m.found.lines[at.ended.SessionID], core.SanitizeLine(at.ended.Task))
		case at.agent():
			row = m.row(at.Pane, names[at.ID])
		}
		rows = append(rows, row)
	}
	lines := format.Fit(rows, m.width, lang.Texts("MODEL", "BRANCH", "WINDOW", "AGENT", "MEMORY")...)
	lines[0] = faint.Render(lines[0])
	return lines
}

// narrowTable is table for a side bar. The state is left to the mark where a name needs the room.
func (m model) narrowTable(entries []entry) []string {
	lines := []string{""}
	for _, at := range entries {
		state, age := roster.State(at.Pane), m.age(at.Pane)
		if at.ended != nil {
			state, age = reason(*at.ended), m.endedFor(*at.ended)
		}
		end := fmt.Sprintf(" %3s %3s", age, number(at.Pane))
		room := m.width - lipgloss.Width(m.name(at, "")+end)
		start := m.name(at, format.CutMiddle(at.title(), max(1, room)))
		if lipgloss.Width(start+" "+state+end) <= m.width {
			end = " " + state + end
		}
		lines = append(lines, start+strings.Repeat(" ", max(0, m.width-lipgloss.Width(start+end)))+end)
	}
	return lines
}

func (m model) heading(at entry) string {
	cursor, style, counts := " ", bold, strings.Join(m.counts(at.members, false), "")
	if at.id() == m.selected {
		cursor, style = bold.Render("›"), field
	}
	start := cursor + either(m.folded(at.group), "▸ ", "▾ ")
	return start + style.Render(format.CutMiddle(at.title(), max(8, m.width-lipgloss.Width(start+counts)))) + counts
}

// name returns the start of an agent's row: the cursor, the mark, its name and what the person has set for it.
func (m model) name(at entry, name string) string {
	cursor, pane := " ", at.Pane
	if at.id() == m.selected {
		cursor, name = bold.Render("›"), field.Render(name)
	}
	if m.pinned(pane) {
		name += " ★"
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
	return cursor + " " + lipgloss.PlaceHorizontal(m.markWidth(), lipgloss.Left, m.mark(pane.Mark())) + " " + name
}

// span counts no seconds, since a board at rest is seldom drawn.
func span(length time.Duration) string {
	return either(length < time.Minute, "<1m", format.Span(length))
}

func (m model) age(pane core.Pane) string {
	return either(pane.Since == 0, "", span(m.app().Now().Sub(time.Unix(pane.Since, 0))))
}

func number(pane core.Pane) string {
	if pane.Number == 0 {
		return ""
	}
	return fmt.Sprint("#", pane.Number)
}

func (m model) row(pane core.Pane, name string) []string {
	detail := m.details[pane.ID]
	context := detail.Context()
	task, message := format.Cut(roster.Task(pane), m.width/5), roster.Message(pane, m.app().Now())
	message = cmp.Or(m.said(pane), message, detail.Doing(pane, m.app().Now()))
	if m.width < roster.Wide {
		task = ""
		if message == "" && roster.Task(pane) != "" {
			message = faint.Render(roster.Task(pane))
		}
	}
	if draft := m.drafts[draftKey{pane: pane.ID}]; draft != nil {
		message = draft.String()
	}
	if detail.Window > 0 && detail.Used*100 >= detail.Window*fullPercent {
		context = red.Render(context)
	}
	return []string{
		m.name(entry{Pane: pane}, name), roster.State(pane), m.age(pane), number(pane),
		format.Cut(pane.Who(), maxDetail), format.Cut(roster.Place(pane), maxDetail), format.Cut(detail.Branch, maxDetail),
		detail.Model, context, roster.MemorySize(m.memory[pane.ID]), task, message,
	}
}
