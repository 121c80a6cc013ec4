// Package box reads an agent's input box. Each reader starts from the cursor, so an earlier prompt is never taken for the box.
package box

import (
	"errors"
	"slices"
	"strings"

	"tmux-agent-state/adapters/menu"
	"tmux-agent-state/core"
	"tmux-agent-state/core/plumbing/config"
)

var (
	errNoBox    = errors.New("its input box is not on the screen, or a menu or dialog is open")
	errDialog   = errors.New("a menu or dialog is open")
	errShell    = errors.New("it is in shell mode")
	errResuming = errors.New("it is still resuming its session")
)

// layout describes a box between two edges, whose first row has a mark and whose other rows are indented.
type layout struct {
	top, bottom core.Pattern
	mark, shell core.Pattern // for the first row, filled with spaces up to the indent
	indent      int
	placeholder core.Pattern // for the box's text as one line
	cursorRests bool         // below the footer, at the start or in a pane that has no focus
}

// Described returns the reader of a box that a description lays out.
func Described(d config.Layout) func(core.Capture) (string, error) {
	l := layout{
		top: core.NewPattern(d.Top), bottom: core.NewPattern(d.Bottom), mark: core.NewPattern(d.Mark), shell: core.NewPattern(d.Shell),
		indent: d.Indent, placeholder: core.NewPattern(d.Placeholder), cursorRests: d.CursorRests,
	}
	return func(capture core.Capture) (string, error) {
		f, err := l.find(capture)
		if err != nil {
			return "", err
		}
		return f.text()
	}
}

// frame is a box that was found.
type frame struct {
	above       string   // the rows just above it, as one line
	rows        []string // without the mark and the indent
	atStart     bool     // the cursor is before the first letter
	placeholder bool
}

func (l layout) find(capture core.Capture) (frame, error) {
	const footerRows = 5 // an earlier prompt would lie further up
	lines, y := menu.Lines(capture.Text), capture.CursorY
	if end := menu.Last(lines, l.bottom.Match); l.cursorRests && capture.CursorX == 0 && end > 0 && end >= y-footerRows && end < y {
		capture.CursorX, y = l.indent, menu.Last(lines[:end], l.top.Match)+1
	}
	if y < 0 || y >= len(lines) || capture.CursorX < l.indent {
		return frame{}, errNoBox
	}
	margin := strings.Repeat(" ", l.indent)
	outdented := func(line string) bool { return line != "" && !strings.HasPrefix(line, margin) }
	first, end := menu.Last(lines[:y+1], outdented), y+1+slices.IndexFunc(lines[y+1:], outdented)
	if l.bottom == nil && end == y { // with no lower edge, it reaches to a list of completions or to the screen's end
		end = len(lines)
	}
	if first < 1 || end == y || !l.top.Match(lines[first-1]) || l.bottom != nil && !l.bottom.Match(lines[end]) {
		return frame{}, errNoBox
	}
	if l.shell.Match(lines[first] + margin) {
		return frame{}, errShell
	}
	if !l.mark.Match(lines[first] + margin) {
		return frame{}, errDialog
	}
	f := frame{above: menu.Join(lines[max(0, first-7) : first-1]), atStart: y == first && capture.CursorX == l.indent}
	for _, line := range lines[first:end] {
		row := strings.TrimSuffix(from(line, l.indent), "\u200b") // Qwen Code puts this behind its cursor
		f.rows = append(f.rows, strings.TrimRight(row, " "))
	}
	f.placeholder = l.placeholder.Match(menu.Join(f.rows))
	return f, nil
}

// text is "" only where the cursor agrees that nothing has been typed.
func (f frame) text() (string, error) {
	text := strings.Join(f.rows, "\n")
	switch {
	case f.atStart && (f.placeholder || text == ""):
		return "", nil
	case strings.TrimSpace(text) == "":
		return "", core.ErrBlankBox
	}
	return text, nil
}

// from returns a line without its first n characters.
func from(line string, n int) string {
	runes := []rune(line)
	return string(runes[min(n, len(runes)):])
}

var style = core.NewPattern(`\x1b\[[0-9;:]*m`)

// bright returns a screen's lines without their dim text. A style carries over from one row to the next.
func bright(screen string) []string {
	var kept strings.Builder
	dim, styles := false, style().FindAllString(screen, -1)
	for i, part := range style().Split(screen, -1) {
		if dim {
			part = strings.Repeat("\n", strings.Count(part, "\n"))
		}
		kept.WriteString(part)
		if i < len(styles) {
			dim = dimAfter(styles[i], dim)
		}
	}
	return menu.Lines(kept.String())
}

func dimAfter(style string, dim bool) bool {
	codes := strings.Split(style[2:len(style)-1], ";")
	for i := 0; i < len(codes); i++ {
		switch codes[i] {
		case "", "0", "22":
			dim = false
		case "2":
			dim = true
		case "38", "48", "58": // a colour follows, as 5;N or 2;R;G;B
			if i+1 < len(codes) && codes[i+1] == "2" {
				i += 2
			}
			i += 2
		}
	}
	return dim
}
