package box

import (
	"strings"

	"tmux-agent-state/adapters/menu"
	"tmux-agent-state/core"
)

var (
	crushRow         = core.NewPattern(`^(   >|  ! | :::)( |$)|^  !$`) // ! is for YOLO mode
	crushPlaceholder = core.NewPattern(`^(Ready(!|\?|\.\.\.| for instructions)|Yolo mode!)$`)
)

// Crush reads Crush's box, which has no edges. It is the last three or more rows that have a mark.
func Crush(capture core.Capture) (string, error) {
	const indent, minRows = 5, 3
	lines, y := menu.Lines(capture.Text), capture.CursorY
	end := menu.Last(lines, crushRow.Match) + 1
	first := menu.Last(lines[:end], func(line string) bool { return !crushRow.Match(line) }) + 1
	if !capture.CursorShown || end-first < minRows || y < first || y >= end || capture.CursorX < indent {
		return "", errNoBox
	}
	var rows []string
	for _, line := range lines[first:end] {
		rows = append(rows, from(line, indent))
	}
	rows = rows[:max(y-first, menu.Last(rows, func(row string) bool { return row != "" }))+1]
	atStart := y == first && capture.CursorX == indent && !strings.HasPrefix(lines[first], " :::")
	return frame{rows: rows, atStart: atStart, placeholder: crushPlaceholder.Match(menu.Join(rows))}.text()
}
