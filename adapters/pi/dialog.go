package pi

import (
	"slices"
	"strings"

	"tmux-agent-state/adapters/menu"
	"tmux-agent-state/core"
)

// dialog reads an extension's confirm or select. It stands between the last two rules: a title, the options, key hints.
func dialog(screen string) (core.Dialog, bool) {
	lines := menu.Lines(screen)
	lines = lines[:max(0, menu.Last(lines, menu.IsRule))]
	body := strings.Trim(strings.Join(lines[menu.Last(lines, menu.IsRule)+1:], "\n"), "\n")
	paragraphs := strings.Split(body, "\n\n")
	last := len(paragraphs) - 1
	if last < 2 || !strings.HasPrefix(paragraphs[last], " ↑↓ navigate") {
		return core.Dialog{}, false
	}
	var labels []string
	marked := -1
	for _, line := range strings.Split(paragraphs[last-1], "\n") {
		label, isMarked := strings.CutPrefix(line, " → ")
		switch {
		case isMarked && marked < 0:
			marked, labels = len(labels), append(labels, label)
		case strings.HasPrefix(line, "   "):
			labels = append(labels, strings.TrimSpace(line))
		case len(labels) > 0: // a long label wraps to the margin
			labels[len(labels)-1] += line
		}
	}
	text := menu.Text(strings.Split(strings.Join(paragraphs[:last-1], "\n"), "\n"))
	if marked < 0 || len(text) == 0 || slices.Contains(labels, "") {
		return core.Dialog{}, false
	}
	return core.Dialog{Subject: core.Line(menu.Join(text)), Text: text, Options: menu.Arrowed(labels, marked, "Up", "Down")}, true
}
