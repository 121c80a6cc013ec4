package opencode

import (
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"tmux-agent-state/adapters/menu"
	"tmux-agent-state/core"
)

const (
	bar       = "┃"
	ownAnswer = "Type your own answer"
)

var foreground = core.NewPattern(`\x1b\[(3[0-9]|9[0-7])(;[0-9;]+)?m`)

// version is the last line of the sidebar, in opencode and in its forks.
var version = core.NewPattern(`  • (OpenCode |\w+ \d+\.\d)`)

// Dialog reads a permission prompt, its second step, or a question.
func Dialog(screen string) (core.Dialog, bool) {
	lines := panel(menu.Lines(screen))
	foot := menu.Last(lines, func(line string) bool { return line != "" })
	if foot < 1 {
		return core.Dialog{}, false
	}
	body, hints := lines[:foot], lines[foot]
	var options []core.Option
	switch {
	case strings.Contains(hints, " select") && strings.Contains(hints, " confirm"):
		if buttons(hints) == nil { // a narrow pane has the hints on a line of their own
			foot = max(0, menu.Last(body, func(line string) bool { return line != "" }))
			body = body[:foot]
		}
		labels := buttons(lines[foot])
		marked := highlighted(screen, labels)
		if !menu.Enters(hints) {
			marked = -1
		}
		options = menu.Arrowed(labels, marked, "Left", "Right")
	case strings.Contains(hints, "enter confirm  esc cancel"): // a subagent's rejection asks for a reason, which may stay empty
		options = []core.Option{{Label: "confirm", Keys: []string{"Enter"}}, {Label: "cancel", Keys: []string{"Escape"}}}
	case strings.Contains(hints, " dismiss"):
		if list, ok := menu.Numbered(body, ""); ok {
			body, options = body[:list.Top], list.Options(ownAnswer)
			if strings.HasPrefix(options[len(options)-1].Label, ownAnswer+" ") { // its text field is open, and would take every digit
				options = list.Options("")
			}
		}
	}
	text := menu.Text(body)
	if len(text) == 0 || len(options) < 2 {
		return core.Dialog{}, false
	}
	return core.Dialog{Subject: core.SanitizeLine(subject(text)), Text: text, Options: options}, true
}

// panel returns the last lines that have a bar at their left, without the bar and without the sidebar of a wide pane.
func panel(lines []string) []string {
	edge := sidebarEdge(lines)
	barred := func(line string) bool { return strings.HasPrefix(line, "  "+bar) }
	lines = lines[:menu.Last(lines, barred)+1]
	lines = lines[menu.Last(lines, func(line string) bool { return !barred(line) })+1:]
	for i, line := range lines {
		if runes := []rune(line); len(runes) > edge {
			line = string(runes[:edge])
		}
		lines[i] = strings.TrimRight(strings.TrimPrefix(line, "  "+bar), " ")
	}
	return lines
}

// sidebarEdge returns the column at which the sidebar begins, which the version at its foot gives away.
func sidebarEdge(lines []string) int {
	const footLines, leastEdge = 3, 60
	for _, line := range lines[max(0, len(lines)-footLines):] {
		if at := version().FindStringIndex(line); at != nil && utf8.RuneCountInString(line[:at[0]]) > leastEdge {
			return utf8.RuneCountInString(line[:at[0]])
		}
	}
	return math.MaxInt
}

// buttons returns the labels that stand before the key hints on a line.
func buttons(line string) []string {
	var labels []string
	for _, label := range menu.Columns(line) {
		if label == "" || label[0] < 'A' || label[0] > 'Z' {
			break
		}
		labels = append(labels, label)
	}
	return labels
}

// highlighted returns the index of the marked button, or -1. Only colour tells it: the others are as dim as the key hints.
func highlighted(screen string, labels []string) int {
	colour := func(word string) string {
		return foreground.LastMatch(screen[:max(0, strings.LastIndex(screen, word))])
	}
	screen = screen[:strings.LastIndex(screen, "select")+1]
	dim := foreground.LastMatch(screen)
	bright := func(label string) bool { return colour(label) != dim }
	marked := slices.IndexFunc(labels, bright)
	if slices.ContainsFunc(labels[marked+1:], bright) {
		return -1
	}
	return marked
}

func subject(text []string) string {
	if command, ok := menu.Command(text); ok {
		return command
	}
	if strings.Contains(text[0], "Permission required") && len(text) > 1 {
		return text[1]
	}
	return strings.TrimPrefix(menu.Join(text), "△ ")
}
