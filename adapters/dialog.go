package adapters

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"tmux-agent-state/adapters/menu"
	"tmux-agent-state/core"
	"tmux-agent-state/core/plumbing/config"
)

var (
	scrollBar  = core.NewPattern(`[│┃█▀▄]\z`)
	scrollHint = core.NewPattern(`[←↓↑→] (to )?scroll`)
)

// dialogRow reads the dialog that one [[dialogs]] row describes.
type dialogRow struct {
	config.Dialog
	screen, subject core.Pattern
}

// describedDialogs returns a reader that tries the rows in order.
func describedDialogs(described []config.Dialog) func(string) (core.Dialog, bool) {
	rows := make([]dialogRow, len(described))
	for i, row := range described {
		rows[i] = dialogRow{row, core.NewPattern(row.Screen), core.NewPattern(row.Subject)}
	}
	return func(screen string) (core.Dialog, bool) {
		lines := menu.Lines(screen)
		screen = core.LastLines(strings.Join(lines, "\n"), len(screen))
		for _, row := range rows {
			if dialog, found := row.read(screen, lines); found {
				return dialog, true
			}
		}
		return core.Dialog{}, false
	}
}

// read takes a screen without its blank lines, and the lines with them.
func (r dialogRow) read(screen string, lines []string) (dialog core.Dialog, found bool) {
	all := r.screen().FindAllStringSubmatchIndex(screen, -1)
	if len(all) == 0 {
		return dialog, false
	}
	at := all[len(all)-1]
	group := func(n int) []string {
		if len(at) <= 2*n || at[2*n] < 0 {
			return nil
		}
		return menu.Text(unframed(screen, at[2*n], at[2*n+1]))
	}
	if dialog.Text = group(min(1, r.screen().NumSubexp())); len(dialog.Text) == 0 {
		return dialog, false
	}
	dialog.Subject = core.SanitizeLine(cmp.Or(r.subjectOf(dialog.Text), menu.Join(dialog.Text)))
	dialog.Whole = r.hasTop(screen, at[0], lines) && !menu.IsCut(dialog.Text) &&
		!slices.ContainsFunc(dialog.Text, scrollBar.Match) && !scrollHint.Match(screen[at[0]:at[1]])
	if r.Mark != "" {
		labels := group(2)
		marked := slices.IndexFunc(labels, func(label string) bool { return strings.HasPrefix(label, r.Mark) })
		if marked >= 0 {
			labels[marked] = strings.TrimSpace(strings.TrimPrefix(labels[marked], r.Mark))
		}
		dialog.Options, dialog.Marked = menu.Arrowed(labels, marked, "Up", "Down"), marked+1
	}
	for _, option := range r.Options {
		dialog.Options = append(dialog.Options, core.Option{Label: option.Label, Keys: []string{option.Key}})
	}
	dialog.Question = r.Mark != "" && !menu.Approves(dialog.Options)
	return dialog, len(dialog.Options) > 0
}

// hasTop reports whether a match that begins at start has the dialog from its top. That is so if the pattern asks for
// the sign that it begins with, or else if a gap or a rule stands above it.
func (r dialogRow) hasTop(screen string, start int, lines []string) bool {
	beginsAt := func(text string, at int) bool {
		return slices.ContainsFunc(r.screen().FindAllStringIndex(text, -1), func(match []int) bool { return match[0] == at })
	}
	first := len(screen) - len(strings.TrimLeft(screen[start:], " \n"))
	sign, size := utf8.DecodeRuneInString(screen[first:])
	other := "X"
	if sign == 'X' {
		other = "Y"
	}
	if beginsAt(screen[:first]+other+screen[first+size:], start) {
		below := strings.Count(screen[first:], "\n") + 1
		top := menu.Last(lines, func(line string) bool {
			if line != "" {
				below--
			}
			return below == 0
		})
		return top > 0 && menu.Text(lines[top-1:top]) == nil
	}
	// At the screen's top, a sign that every line begins with, such as a box's side, proves nothing.
	return strings.Contains(screen[:first], "\n") || !beginsAt(screen[:first+size]+" "+other+"\n"+screen, start)
}

// subjectOf joins the groups that the subject's pattern finds in a dialog's text.
func (r dialogRow) subjectOf(text []string) string {
	if r.subject == nil {
		return ""
	}
	groups := r.subject().FindStringSubmatch(strings.Join(text, "\n"))
	if len(groups) > 1 {
		groups = groups[1:]
	}
	return strings.Join(slices.DeleteFunc(groups, func(group string) bool { return group == "" }), ": ")
}

// unframed returns the lines of a part of a screen. If it begins with a box's side, they are only what is in the box, which may lie over other text.
func unframed(screen string, from, to int) []string {
	const side = "│"
	if !strings.HasPrefix(screen[from:to], side) {
		return strings.Split(screen[from:to], "\n")
	}
	start := strings.LastIndex(screen[:from], "\n") + 1
	column := utf8.RuneCountInString(screen[start:from])
	var inside []string
	for line := range strings.Lines(screen[start:to]) {
		runes := []rune(line)
		left := strings.LastIndex(string(runes[:min(column+1, len(runes))]), side) // wide characters bring it nearer
		if right := strings.LastIndex(line, side); left >= 0 && right > left {
			inside = append(inside, line[left+len(side):right])
		}
	}
	return inside
}
