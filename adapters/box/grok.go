package box

import (
	"strings"

	"tmux-agent-state/adapters/menu"
	"tmux-agent-state/core"
)

var (
	grok = layout{
		top: core.NewPattern(`^╭`), bottom: core.NewPattern(`^╰.*─╯$`), indent: 3, // the dashboard's box has another corner
		mark: core.NewPattern(`^ ❯ `), shell: core.NewPattern(`^ !`),
	}
	// grokSuggests finds a suggested prompt by its italics.
	grokSuggests = core.NewPattern(`❯ (\x1b\[[0-9;:]*m)*\x1b\[3m`)
)

// Grok reads a rounded box, whose margin depends on the pane's size.
func Grok(capture core.Capture) (string, error) {
	if !capture.CursorShown {
		return "", errDialog
	}
	lines, drawn, y := menu.Lines(capture.Text), strings.Split(capture.Text, "\n"), capture.CursorY
	if y < 0 || y >= len(lines) || !strings.HasPrefix(strings.TrimLeft(lines[y], " "), "│") {
		return "", errNoBox
	}
	capture.CursorX -= strings.Index(lines[y], "│") + 1
	for i, line := range lines {
		lines[i] = strings.TrimSuffix(strings.TrimPrefix(strings.TrimLeft(line, " "), "│"), "│")
	}
	capture.Text = strings.Join(lines, "\n")
	f, err := grok.find(capture)
	if err != nil {
		return "", err
	}
	f.placeholder = grokSuggests.Match(drawn[y])
	return f.text()
}
