package opencode

import (
	"cmp"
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
	// formTitle stands above the model's questions in opencode 2.
	formTitle = "Questions"
	// fullHeight is the height at which a permission's panel stops growing, and cuts its text with no sign.
	fullHeight = 15
	// roomAbove is how many rows above a panel prove that the pane has not squeezed it.
	roomAbove = 3
)

var (
	// showsAll matches the headings of the permissions that are drawn in full. A diff scrolls, and other tools hide their input.
	showsAll = core.NewPattern(`\A(# Shell command|\S (Read|Glob|Grep|List|WebFetch|Access external directory) )`)
	// caption is opencode's own word before a request's value.
	caption = core.NewPattern(`\A(\w+: |Patterns\z)`)
)

var (
	foreground = core.NewPattern(`\x1b\[(3[0-9]|9[0-7])(;[0-9;]+)?m`)
	background = core.NewPattern(`\x1b\[(4[0-9]|10[0-7])(;[0-9;]+)?m`)
)

// version is the last line of the sidebar, in opencode and in its forks.
var version = core.NewPattern(`  • (OpenCode |\w+ \d+\.\d)`)

// besidePanel is the panel's blank last row in opencode 2, up to the sidebar's last line.
var besidePanel = core.NewPattern(`\A  ` + bar + ` {60,}`)

// Dialog reads a permission prompt, its second step, or a question.
func Dialog(screen string) (core.Dialog, bool) {
	lines, top := panel(menu.Lines(screen))
	foot := menu.Last(lines, isText)
	if foot < 1 {
		return core.Dialog{}, false
	}
	var dialog core.Dialog
	switch hints := lines[foot]; {
	case strings.Contains(hints, " dismiss") || strings.Contains(hints, "↑↓ select"):
		dialog = question(lines[:foot], hints)
		dialog.Whole = dialog.Whole && top >= roomAbove
	case strings.Contains(hints, "enter confirm  esc cancel"): // a rejection may ask for a reason, which may stay empty
		dialog = core.Dialog{Text: menu.Text(lines[:foot]), Whole: true, Options: []core.Option{
			{Label: "confirm", Kind: core.Deny, Keys: []string{"Enter"}},
			{Label: "cancel", Kind: core.Choice, Keys: []string{"Escape"}},
		}}
	case strings.Contains(hints, " select") || strings.Contains(hints, " fullscreen"): // the pane's edge may cut the rest
		dialog = permission(screen, lines[:foot+1])
		dialog.Whole = dialog.Whole && top >= roomAbove && len(lines) < fullHeight
	}
	if len(dialog.Text) == 0 || len(dialog.Options) < 2 {
		return core.Dialog{}, false
	}
	dialog.Subject = core.SanitizeLine(cmp.Or(dialog.Subject, subject(dialog.Text)))
	return dialog, true
}

func isText(line string) bool { return line != "" }

// permission reads a panel that ends in buttons and key hints. Whole says that it is of a kind whose screen has it all.
func permission(screen string, lines []string) core.Dialog {
	foot := len(lines) - 1
	hints := lines[foot]
	if buttons(hints) == nil { // a narrow pane has the hints on a line of their own
		foot = max(0, menu.Last(lines[:foot], isText))
	}
	labels := buttons(lines[foot])
	marked := highlighted(screen, labels, hints, foreground)
	if marked < 0 { // opencode 2 does not dim the other buttons
		marked = highlighted(screen, labels, hints, background)
	}
	if strings.Contains(hints, " confirm") && !menu.Enters(hints) {
		marked = -1
	}
	text := menu.Text(lines[:foot])
	dialog := core.Dialog{Text: text, Options: menu.Arrowed(labels, marked, "Left", "Right")}
	if len(text) < 2 {
		return dialog
	}
	if slices.Equal(labels, previewed) {
		stepwise(dialog.Options, marked)
		if strings.HasPrefix(text[1], "This will always allow") { // a screen with no colours must give the same labels
			dialog.Options[once].Label = "Back"
			dialog.Whole = marked == always
			return dialog
		}
	}
	dialog.Whole = strings.Contains(text[0], "Always allow") || showsAll.Match(text[1])
	command := slices.IndexFunc(text, func(line string) bool { return strings.HasPrefix(line, "$ ") })
	switch _, file, isEdit := strings.Cut(text[1], "→ Edit "); {
	case !strings.Contains(text[0], "Permission required"):
	case isEdit:
		dialog.Excerpt = menu.Pieces(append([]string{file}, text[2:]...))
	case command >= 0:
		dialog.Excerpt = text[command:]
	default:
		for _, line := range text[2:] {
			dialog.Excerpt = append(dialog.Excerpt, menu.Pieces([]string{caption().ReplaceAllString(line, "")})...)
		}
	}
	return dialog
}

// previewed are the buttons of opencode 2. While the second is marked, what it would allow stands in the request's place.
var previewed = []string{"Allow once", "Always allow", "Reject"}

const once, always, reject = 0, 1, 2

// stepwise makes that preview a dialog of its own, as in opencode 1: no answer goes on past words that were not read.
func stepwise(options []core.Option, marked int) {
	if marked < 0 {
		return
	}
	options[reject].Keys = []string{"Escape"}
	if marked == always {
		options[once].Keys = []string{"Left"}
	} else {
		options[always].Keys = options[always].Keys[:1]
	}
}

// question reads one of the model's questions, or the review of the answers that follows several.
func question(body []string, hints string) core.Dialog {
	if top := slices.IndexFunc(body, isText); top >= 0 && strings.TrimSpace(body[top]) == formTitle {
		body = body[top+1:]
	}
	dialog := core.Dialog{Question: true, Whole: true, Text: menu.Text(body)}
	if !strings.Contains(hints, " select") {
		if len(dialog.Text) > 1 && (dialog.Text[1] == "Review" || strings.Contains(hints, "⇆ tab  enter submit")) && menu.Enters(hints) {
			dialog.Subject = menu.Join(dialog.Text[1:])
			dialog.Options = []core.Option{{Label: "submit", Keys: []string{"Enter"}}, {Label: "dismiss", Keys: []string{"Escape"}}}
		}
		return dialog
	}
	list, ok := menu.Numbered(body, "")
	if !ok {
		return core.Dialog{}
	}
	dialog.Text, dialog.Options = menu.Text(body[:list.Top]), list.Options(ownAnswer)
	last := len(dialog.Options) - 1
	if strings.HasPrefix(dialog.Options[last].Label, ownAnswer+" ") { // its text field is open, and would take every digit
		dialog.Options = list.Options("")
	}
	if strings.HasPrefix(dialog.Options[last].Label, ownAnswer) {
		dialog.Options[last].Kind = core.Typed
	}
	if strings.Contains(hints, "⇆ tab") && len(dialog.Text) > 1 { // the first line names the questions
		dialog.Subject, dialog.Submit = menu.Join(dialog.Text[1:]), "Tab"
	}
	if last == 1 && planDone.Match(menu.Join(dialog.Text)) { // the plan is only in its file
		dialog.Whole, dialog.Question, dialog.Excerpt = false, false, dialog.Text
	}
	return dialog
}

// panel returns the last lines that have a bar at their left, without the bar and without the sidebar of a wide pane.
// top is the screen's row at which they begin.
func panel(lines []string) (_ []string, top int) {
	edge := sidebarEdge(lines)
	barred := func(line string) bool { return strings.HasPrefix(line, "  "+bar) }
	lines = lines[:menu.Last(lines, barred)+1]
	top = menu.Last(lines, func(line string) bool { return !barred(line) }) + 1
	lines = lines[top:]
	for i, line := range lines {
		if runes := []rune(line); len(runes) > edge {
			line = string(runes[:edge])
		}
		lines[i] = strings.TrimRight(strings.TrimPrefix(line, "  "+bar), " ")
	}
	return lines, top
}

// sidebarEdge returns the column at which the sidebar begins, which the line at its foot gives away.
func sidebarEdge(lines []string) int {
	const footLines, leastEdge = 3, 60
	for _, line := range lines[max(0, len(lines)-footLines):] {
		if at := version().FindStringIndex(line); at != nil && utf8.RuneCountInString(line[:at[0]]) > leastEdge {
			return utf8.RuneCountInString(line[:at[0]])
		}
	}
	if last := menu.Last(lines, isText); last >= 0 && besidePanel.Match(lines[last]) {
		return utf8.RuneCountInString(besidePanel().FindString(lines[last]))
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

// highlighted returns the index of the marked button, or -1. Only colour tells it: the others have that of the key hints.
func highlighted(screen string, labels []string, hints string, colours core.Pattern) int {
	colour := func(word string) string {
		return colours.LastMatch(screen[:max(0, strings.LastIndex(screen, word))])
	}
	hint := "select"
	if !strings.Contains(hints, hint) {
		hint = "fullscreen"
	}
	screen = screen[:strings.LastIndex(screen, hint)+1]
	dim := colours.LastMatch(screen)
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
