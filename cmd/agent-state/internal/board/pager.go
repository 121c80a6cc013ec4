package board

import (
	"strings"
	"unicode/utf8"

	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"
)

const (
	// A row begins with one of these, so that a line that goes on cannot pass for a new one.
	newLine, goesOn = "  ", "↪ "
	tabSpaces       = "    "
)

// row is what one line of the screen shows of a text. It gets its style only when it is drawn.
type row struct {
	margin, text string
	style        *lipgloss.Style
}

func (r row) String() string {
	if r.margin == goesOn {
		return faint.Render(goesOn) + r.style.Render(r.text)
	}
	return r.style.Render(r.margin + r.text)
}

func drawRows(rows []row) []string {
	lines := make([]string, len(rows))
	for i, row := range rows {
		lines[i] = row.String()
	}
	return lines
}

// requestRows breaks a request into rows for a screen of this width, and colours it from where a diff begins.
func requestRows(request string, width int) []row {
	rows := make([]row, 0, strings.Count(request, "\n")+1)
	inDiff := false
	for line := range strings.SplitSeq(request, "\n") {
		heading := hasAnyPrefix(line, "--- /", "+++ ", "@@", "*** ")
		style := &unstyled
		switch {
		case heading && (!inDiff || line[0] == '@' || line[0] == '*'): // in a diff, "+++ " is an added line too
			style, inDiff = &cyan, inDiff || line[0] != '-'
		case inDiff && strings.HasPrefix(line, "+"):
			style = &added
		case inDiff && strings.HasPrefix(line, "-"):
			style = &removed
		}
		rows = appendRows(rows, line, style, width)
	}
	return rows
}

func hasAnyPrefix(line string, prefixes ...string) bool {
	for _, prefix := range prefixes {
		if strings.HasPrefix(line, prefix) {
			return true
		}
	}
	return false
}

// appendRows adds a line's rows. Unlike lipgloss.Wrap it drops no space, since a space can change a command.
func appendRows(rows []row, line string, style *lipgloss.Style, width int) []row {
	line = strings.ReplaceAll(line, "\t", tabSpaces)
	for margin := newLine; margin == newLine || line != ""; margin = goesOn {
		end := fittingBytes(line, width-len(newLine))
		if space := strings.LastIndexByte(line[:end], ' '); end < len(line) && space > end/2 {
			end = space + 1
		}
		rows = append(rows, row{margin, line[:end], style})
		line = line[end:]
	}
	return rows
}

// fittingBytes returns the length of the start of a line that fits so many cells. That is at least one character.
func fittingBytes(line string, cells int) (end int) {
	for end < len(line) {
		size, width := 1, 1
		if line[end] >= utf8.RuneSelf || end+1 < len(line) && line[end+1] >= utf8.RuneSelf {
			cluster, joined := ansi.FirstGraphemeCluster(line[end:], ansi.GraphemeWidth)
			size, width = len(cluster), max(joined, ansi.StringWidthWc(cluster)) // terminals count either way
		}
		cells -= width
		if cells < 0 && end > 0 {
			break
		}
		end += size
	}
	return end
}
