package pi

import (
	"cmp"
	"slices"
	"strings"

	"tmux-agent-state/adapters/menu"
	"tmux-agent-state/adapters/tool"
	"tmux-agent-state/core"
)

// Dialog reads an extension's confirm or select. It stands between the last two rules: a title, the options, key hints.
func Dialog(screen string) (core.Dialog, bool) {
	lines := menu.Lines(screen)
	end := menu.Last(lines, menu.IsRule)
	if dialog, ok := clipped(lines[end+1:]); ok && end >= 0 {
		return dialog, true
	}
	top := menu.Last(lines[:max(0, end)], menu.IsRule)
	dialog, ok := selector(lines[top+1 : max(0, end)])
	if !ok {
		return core.Dialog{}, false
	}
	if top < 0 {
		dialog.Excerpt = dialog.Text
		return dialog, true
	}
	// The extension decides how much of a tool call it quotes, so the title alone leads to the request.
	dialog.Excerpt, dialog.Notes = dialog.Text[:1], dialog.Text[1:]
	dialog.Whole = dialog.Question || quotesCommand(lines[:top], dialog.Text) || dialog.Text[0] == "Trust project folder?"
	return dialog, true
}

// selector reads a title, options and key hints. It is a question unless one of the options is a yes.
func selector(lines []string) (core.Dialog, bool) {
	lines, hints := menu.CutHints(menu.Lines(strings.Join(lines, "\n")))
	dialog, ok := menu.Unnumbered(lines, "→", strings.Contains(hints, "enter select"))
	dialog.Subject = core.SanitizeLine(menu.Join(dialog.Text))
	dialog.Question = !menu.Approves(dialog.Options)
	return dialog, ok && hints != ""
}

// quotesCommand reports whether a dialog's text holds all of the command that the conversation ends in.
func quotesCommand(conversation, text []string) bool {
	conversation = menu.Lines(strings.Join(conversation, "\n"))
	call := conversation[menu.Last(conversation, func(line string) bool { return line == "" })+1:]
	if len(call) == 0 || !strings.HasPrefix(call[0], " $ ") || menu.IsCut(call) {
		return false
	}
	command, _ := menu.Command(menu.Text(call))
	return menu.Join(text[1:]) == command
}

// clipped reads what follows the last rule as a dialog that is taller than the pane, whose end pi does not draw.
// Enter chooses a confirm's Yes, unless somebody has moved the mark to its No.
func clipped(lines []string) (core.Dialog, bool) {
	const leastLines, footLines, lastShown = 8, 2, 3
	foot := slices.IndexFunc(lines, func(line string) bool { return line != "" && line[0] != ' ' })
	if foot < leastLines || foot < len(lines)-footLines || lines[0] != "" {
		return core.Dialog{}, false
	}
	lines = lines[:foot]
	yes := core.Option{Label: "Yes", Kind: core.Allow, Keys: []string{"Enter"}}
	if mark := menu.Last(lines, func(line string) bool { return strings.HasPrefix(line, " → ") }); mark >= max(1, foot-leastLines) {
		if lines[mark] != " → Yes" {
			yes.Keys = nil
		}
		lines = lines[:menu.Last(lines[:mark], func(line string) bool { return line == "" })]
	}
	text := menu.Text(lines)
	if len(text) == 0 {
		return core.Dialog{}, false
	}
	return core.Dialog{
		Subject: core.SanitizeLine(menu.Join(text)), Text: text, Notes: text[1:],
		Excerpt: slices.Concat([]string{text[0], yesOrNo}, text[max(0, len(text)-lastShown):]),
		Options: []core.Option{yes, {Label: "No", Kind: core.Deny, Keys: []string{"Escape"}}},
	}, true
}

// OMPDialog reads an approval or a question. It is a box at the end of the screen, with a title in its top edge, a list and key hints.
func OMPDialog(screen string) (core.Dialog, bool) {
	lines := menu.Lines(screen)
	end := len(lines) - 1
	if end > 0 && strings.HasPrefix(lines[end], " ") { // some shapes of the input box leave their status line below it
		lines = menu.Lines(strings.Join(lines[:end], "\n"))
		end = len(lines) - 1
	}
	top := menu.Last(lines[:end], func(line string) bool { return !strings.HasPrefix(line, "│") && !strings.HasPrefix(line, "├") })
	if top >= 0 && !strings.HasPrefix(lines[top], "╭─ ") || !strings.HasSuffix(lines[end], "─╯") {
		return core.Dialog{}, false
	}
	var body []string
	for _, line := range lines[top+1 : end] {
		body = append(body, strings.Trim(line, "│├─┤"))
	}
	body, hints := menu.CutHints(menu.Lines(strings.Join(body, "\n")))
	body = menu.Lines(strings.Join(body, "\n"))
	first := menu.Last(body, func(line string) bool { return line == "" }) + 1
	labels, marked := ompList(body[first:])
	if marked < 0 || hints == "" {
		return core.Dialog{}, false
	}
	if !strings.Contains(strings.ToLower(hints), "enter select") { // in a list of checkboxes, Enter does not choose
		marked = -1
	}
	title, text := "…", menu.Text(body[:first])
	if top >= 0 {
		title = strings.Trim(lines[top], "╭─╮ ")
	}
	subject := cmp.Or(menu.Join(text), title)
	if name, isTool := strings.CutPrefix(title, "Allow tool: "); isTool {
		if _, command, found := strings.Cut(subject, "Command: "); found {
			subject = command
		}
		subject = tool.Label(name, subject)
	}
	dialog := core.Dialog{Subject: core.SanitizeLine(subject), Text: append([]string{title}, text...)}
	dialog.Options = menu.Arrowed(labels, marked, "Up", "Down")
	dialog.Question = strings.HasPrefix(title, "Ask") || !menu.Approves(dialog.Options)
	dialog.Whole = !menu.IsCut(dialog.Text) && (dialog.Question || title == "Allow tool: bash")
	if !dialog.Question {
		dialog.Excerpt, dialog.Notes = ompRequest(text)
	}
	return dialog, true
}

// ompCaption is OMP's own word before a value of a tool call.
var ompCaption = core.NewPattern(`\A[A-Z][a-z]+:( |\z)`)

// ompRequest parts an approval's text into what it shows of the call, and the reason for asking.
func ompRequest(text []string) (excerpt, notes []string) {
	ofReason := false
	for _, line := range menu.Uncut(text) {
		caption := ompCaption().FindString(line)
		if caption != "" {
			ofReason = excerpt == nil && (caption == "Reason: " || caption == "Origin: ")
		}
		if ofReason {
			notes = append(notes, line)
		} else {
			excerpt = append(excerpt, line[len(caption):])
		}
	}
	return excerpt, notes
}

// ompList returns a list's labels and the index of the marked one, or -1. A line that is deeper than that one describes the option above.
func ompList(lines []string) (labels []string, marked int) {
	marked = -1
	at := slices.IndexFunc(lines, func(line string) bool { return strings.HasPrefix(strings.TrimSpace(line), "❯ ") })
	if at < 0 {
		return nil, marked
	}
	deeper := strings.Repeat(" ", strings.Index(lines[at], "❯")+3)
	for i, line := range lines {
		if i == at {
			marked = len(labels)
		}
		if !strings.HasPrefix(line, deeper) {
			labels = append(labels, strings.TrimLeft(line, " ❯○◉"))
		} else if len(labels) > 0 {
			labels[len(labels)-1] += "  " + strings.TrimSpace(line)
		}
	}
	return labels, marked
}
