package board

import (
	"fmt"
	"slices"

	"tmux-agent-state/core"
	"tmux-agent-state/core/plumbing/lang"
)

// leastRequest is how many rows the options must leave to the request. Otherwise they scroll with it.
const leastRequest = 4

// page is how a dialog is laid out on the screen.
type page struct {
	// The options are either pinned below the rows that scroll, or the last of those.
	pinned, trailing []row
	// length is how many rows scroll, and height how many of them show at once.
	length, height int
}

func (m model) page() page {
	const rules = 2
	options, request := m.optionRows(), len(m.review.rows)
	room := m.height - rules - len(m.foot())
	if room-len(options) >= min(request, leastRequest) {
		return page{pinned: options, length: request, height: room - len(options)}
	}
	return page{trailing: options, length: request + len(options), height: max(0, room)}
}

// optionRows dims what cannot be chosen now. An option that grants more than this request has a sign and a colour.
func (m model) optionRows() (rows []row) {
	const pastNumber = "   "
	for i, label := range m.prompt.Labels() {
		style, margin := &bold, newLine
		if m.prompt.Options[i].Kind == core.Always {
			style, margin = caution(), "! "
		}
		if m.refusal(i+1) != "" {
			dimmed := style.Bold(false).Faint(true)
			style = &dimmed
		}
		for _, row := range appendRows(nil, label, style, m.width-len(pastNumber)) {
			row.margin = margin
			rows = append(rows, row)
			margin = newLine + pastNumber
		}
	}
	return rows
}

// dialog returns the dialog that is being answered: its request, where in that the screen is, and its options.
func (m model) dialog() []string {
	pane, page, request := m.prompt.Pane, m.page(), m.review.rows
	lines := []string{m.rule(pane.Name(), pane.Who(), m.app().Path(pane.Dir))}
	end := min(m.review.top+page.height, page.length)
	for at := m.review.top; at < end; at++ {
		if at < len(request) {
			lines = append(lines, request[at].String())
		} else {
			lines = append(lines, page.trailing[at-len(request)].String())
		}
	}
	position := lang.Textf("rows %d-%d of %d", min(m.review.top+1, end), end, page.length)
	switch {
	case page.length <= page.height:
		position = lang.Text("Options")
	case end < page.length:
		position += " · " + lang.Text("more below")
	default:
		position += " · " + lang.Text("end")
	}
	return slices.Concat(lines, []string{m.rule(position)}, drawRows(page.pinned))
}

// reviewFoot returns what is wrong with the dialog, if anything is, and the keys.
func (m model) reviewFoot() []string {
	digits := fmt.Sprint("1-", min(9, len(m.prompt.Options)))
	leave := []string{"enter", lang.Text("jump"), "esc", lang.Text("back")}
	words := []string{"t", lang.Text("with words")}
	var keys []string
	switch {
	case m.review.outdated:
		warning := m.warning(lang.Text("This dialog has changed, or has been answered."))
		return append(warning, m.keysAfter(help("r", lang.Text("show what it asks now")), leave...)...)
	case m.mode == picking:
		keys = m.keys(digits, lang.Text("the option that gets your words"), "esc", lang.Text("back"))
	case !m.review.endSeen:
		keys = m.keys(slices.Concat([]string{"space", lang.Text("page"), "j k", lang.Text("line"), "G", lang.Text("end")}, words, leave)...)
	case m.hasBoxes():
		keys = m.keysAfter(help(digits, lang.Text("tick"), "s", lang.Text("submit")), leave...)
	default:
		keys = m.keysAfter(help(digits, lang.Text("answer")), slices.Concat(words, leave)...)
	}
	if m.review.fresh && m.review.endSeen && m.mode != picking { // as many lines as will follow, so that the text stands still
		few := m.keys(leave...)
		keys = append(make([]string, max(0, len(keys)-len(few))), few...)
	}
	if m.prompt.Whole {
		return keys
	}
	warning := lang.Text("This may not be the whole request, so here it can only be denied. Enter goes to the pane.")
	return append(m.warning(warning), keys...)
}

func (m model) warning(text string) []string {
	lines := m.wrap([]string{text})
	for i, line := range lines {
		lines[i] = red.Render(line)
	}
	return lines
}
