// Package format writes times, sizes, paths and tables for a person to read.
package format

import (
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"

	"tmux-agent-state/core"
)

// Day is 24 hours.
const Day = 24 * time.Hour

// Span returns a length of time, rounded down: 45s, 4m, 2h05m, 3d.
func Span(d time.Duration) string {
	hours, minutes := d/time.Hour, d%time.Hour/time.Minute
	switch {
	case d < time.Minute:
		return fmt.Sprintf("%ds", max(d, 0)/time.Second)
	case d < time.Hour:
		return fmt.Sprintf("%dm", minutes)
	case d >= 2*Day:
		return fmt.Sprintf("%dd", d/Day)
	case minutes == 0:
		return fmt.Sprintf("%dh", hours)
	}
	return fmt.Sprintf("%dh%02dm", hours, minutes)
}

// Tokens returns a count, rounded down: 950, 93k, 1M, 1.5M.
func Tokens(n int64) string {
	switch {
	case n < 1e3:
		return fmt.Sprint(n)
	case n < 1e6:
		return fmt.Sprintf("%dk", n/1e3)
	}
	return fmt.Sprintf("%gM", float64(n/1e5)/10)
}

// Path returns a path that is safe to print, with ~ for the home folder.
func Path(path, home string) string {
	home = strings.TrimSuffix(home, "/")
	if rest, below := strings.CutPrefix(path, home); below && home != "" && (rest == "" || rest[0] == '/') {
		path = "~" + rest
	}
	return core.SanitizeLine(path)
}

// Cut shortens a line to so many cells of a terminal.
func Cut(line string, width int) string { return ansi.Truncate(line, max(width, 0), "…") }

// CutMiddle is Cut for a name, whose end may be what tells it from another.
func CutMiddle(name string, width int) string {
	whole, end := ansi.StringWidth(name), width/2
	if whole <= width {
		return name
	}
	tail := ansi.TruncateLeft(name, whole-end, "")
	return Cut(name, width-ansi.StringWidth(tail)) + tail
}

// Table lines up rows in columns, under the first. A column with nothing under its heading is left out.
func Table(rows [][]string) []string {
	lines := make([]string, len(rows))
	for column := range rows[0] {
		if !slices.ContainsFunc(rows[1:], func(row []string) bool { return row[column] != "" }) {
			continue
		}
		width := 0
		for _, row := range rows {
			width = max(width, ansi.StringWidth(row[column]))
		}
		for i, row := range rows {
			lines[i] += row[column] + strings.Repeat(" ", width-ansi.StringWidth(row[column])+2)
		}
	}
	for i, line := range lines {
		lines[i] = strings.TrimRight(line, " ")
	}
	return lines
}

// Fit is Table within a width. It cuts the last column, and to keep some of that, drops the spare ones in their order.
func Fit(rows [][]string, width int, spare ...string) []string {
	leastLast := max(25, width/5)
	last := len(rows[0]) - 1
	lines := Table(rows)
	for _, heading := range spare {
		before, _, _ := strings.Cut(lines[0], rows[0][last])
		needed := 0
		for _, line := range lines {
			needed = max(needed, min(ansi.StringWidth(line), ansi.StringWidth(before)+leastLast))
		}
		if needed <= width {
			break
		}
		for _, row := range rows[1:] {
			row[slices.Index(rows[0], heading)] = ""
		}
		lines = Table(rows)
	}
	for i, line := range lines {
		lines[i] = Cut(line, width)
	}
	return lines
}

// JSON writes a value as one line, with <, > and & as they are.
func JSON(out io.Writer, value any) error {
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}
