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
	lines = lines[:max(0, menu.Last(lines, menu.IsRule))]
	lines, hints := menu.CutHints(menu.Lines(strings.Join(lines[menu.Last(lines, menu.IsRule)+1:], "\n")))
	dialog, ok := menu.Unnumbered(lines, "→", strings.Contains(hints, "enter select"))
	dialog.Subject = core.SanitizeLine(menu.Join(dialog.Text))
	return dialog, ok && hints != ""
}

// OMPDialog reads an approval or a question. It is a box at the end of the screen, with a title in its top edge, a list and key hints.
func OMPDialog(screen string) (core.Dialog, bool) {
	lines := menu.Lines(screen)
	end := len(lines) - 1
	top := menu.Last(lines[:end], func(line string) bool { return !strings.HasPrefix(line, "│") && !strings.HasPrefix(line, "├") })
	if top < 0 || !strings.HasPrefix(lines[top], "╭─ ") || !strings.HasSuffix(lines[end], "─╯") {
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
	title, text := strings.Trim(lines[top], "╭─╮ "), menu.Text(body[:first])
	subject := cmp.Or(menu.Join(text), title)
	if name, isTool := strings.CutPrefix(title, "Allow tool: "); isTool {
		if _, command, found := strings.Cut(subject, "Command: "); found {
			subject = command
		}
		subject = tool.Label(name, subject)
	}
	return core.Dialog{Subject: core.SanitizeLine(subject), Text: append([]string{title}, text...), Options: menu.Arrowed(labels, marked, "Up", "Down")}, true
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
