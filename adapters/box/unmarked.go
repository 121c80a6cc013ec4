package box

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"tmux-agent-state/adapters/menu"
	"tmux-agent-state/core"
)

// Pi reads the rows between the last two rules.
func Pi(capture core.Capture) (string, error) {
	lines, y := menu.Lines(capture.Text), capture.CursorY
	end := menu.Last(lines, rule.Match)
	if y < 0 || y >= end {
		return "", errNoBox
	}
	// A rule in the draft is shorter than the box's own.
	width := utf8.RuneCountInString(lines[end])
	top := menu.Last(lines[:end], func(line string) bool { return rule.Match(line) && utf8.RuneCountInString(line) >= width })
	if top < 0 || y <= top {
		return "", errNoBox
	}
	if strings.HasPrefix(lines[y], ">") && y < end-1 { // a menu's search field
		return "", errDialog
	}
	const padding = 3 // the most that its settings allow
	text, err := frame{rows: lines[top+1 : end], atStart: y == top+1 && capture.CursorX <= padding}.text()
	if scrolled := strings.Contains(lines[top], "↑"); !scrolled && strings.HasPrefix(strings.TrimSpace(text), "!") {
		return "", errShell
	}
	return text, err
}

var (
	opencodeFoot        = core.NewPattern(`^ *╹▀+`)
	opencodeShell       = core.NewPattern(`^Shell(  |$)`)
	opencodePlaceholder = core.NewPattern(`^Ask anything(…|\.\.\.) ".*"$`)
)

// Opencode reads the rows behind a bar. From the top they are a blank one, the text, a blank one and the mode.
func Opencode(capture core.Capture) (string, error) {
	if !capture.CursorShown {
		return "", errDialog
	}
	lines, y := menu.Lines(capture.Text), capture.CursorY
	end := menu.Last(lines, opencodeFoot.Match)
	if end < 0 {
		return "", errNoBox
	}
	foot := opencodeFoot().FindString(lines[end])
	left, right := strings.Index(foot, "╹"), utf8.RuneCountInString(foot)
	bar := strings.Repeat(" ", left) + "┃  "
	var rows []string
	for _, line := range slices.Backward(lines[:end]) {
		line = upTo(line, right) // a wide pane has a sidebar
		popUp := strings.HasSuffix(line, "┃") && utf8.RuneCountInString(line) == right
		if popUp || !strings.HasPrefix(line+"  ", bar) {
			break
		}
		rows = append(rows, strings.TrimRight(from(line, left+3), " "))
	}
	slices.Reverse(rows)
	first, gap := end-len(rows)+1, menu.Last(rows, func(row string) bool { return row == "" })
	if gap < 2 || gap == len(rows)-1 || rows[0] != "" || y < first || y >= first+gap-1 || capture.CursorX < left+3 {
		return "", errDialog
	}
	if opencodeShell.Match(rows[gap+1]) {
		return "", errShell
	}
	rows = rows[1:gap]
	return frame{rows: rows, atStart: y == first && capture.CursorX == left+3, placeholder: opencodePlaceholder.Match(menu.Join(rows))}.text()
}

// upTo cuts a line at a column. It knows only the common wide characters, since a full table would slow each hook's start.
func upTo(line string, column int) string {
	for i, r := range line {
		if column <= 0 {
			return line[:i]
		}
		switch {
		case r >= 0x1f300 || unicode.In(r, unicode.Han, unicode.Hangul, unicode.Hiragana, unicode.Katakana):
			column -= 2
		case !unicode.Is(unicode.Mn, r):
			column--
		}
	}
	return line
}
