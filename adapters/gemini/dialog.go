package gemini

import (
	"slices"
	"strings"

	"tmux-agent-state/adapters/menu"
	"tmux-agent-state/adapters/tool"
	"tmux-agent-state/core"
)

// dialog reads a permission prompt or a question. Each is a box at the end of the screen.
func dialog(screen string) (core.Dialog, bool) {
	lines := menu.Lines(screen)
	end := len(lines) - 1
	if !strings.HasPrefix(strings.TrimLeft(lines[end], " "), "╰") {
		return core.Dialog{}, false
	}
	for i, line := range lines {
		lines[i] = strings.TrimPrefix(line, " ") // the box of a question at the start has a margin
	}
	body := lines[menu.Last(lines[:end], func(line string) bool { return !strings.HasPrefix(line, "│") })+1 : end]
	for i, line := range body {
		body[i] = unframe(line)
	}
	body, _ = menu.CutHints(menu.Lines(strings.Join(body, "\n")))
	list, ok := menu.Numbered(body, "●")
	if !ok {
		return core.Dialog{}, false
	}
	var text, boxed []string
	for _, line := range menu.Text(body[:list.Top]) {
		if strings.HasPrefix(line, "│") {
			line = strings.TrimSpace(unframe(line))
			boxed = append(boxed, line)
		}
		text = append(text, line)
	}
	if text = slices.DeleteFunc(text, func(line string) bool { return line == "" }); len(text) == 0 {
		return core.Dialog{}, false
	}
	return core.Dialog{Subject: core.SanitizeLine(subject(text, boxed)), Text: text, Options: list.Options("Enter a custom value", "Modify with external editor")}, true
}

func unframe(line string) string {
	return strings.TrimRight(strings.TrimSuffix(strings.TrimPrefix(line, "│"), "│"), " ")
}

// subject is the question, or the tool and what it would do. Only the inner box has the whole of a long command.
func subject(text, boxed []string) string {
	call, isTool := strings.CutPrefix(text[0], "? ")
	if !isTool && strings.HasSuffix(text[0], "?") {
		return text[0]
	}
	if !isTool {
		return menu.Join(text[min(1, len(text)-1):])
	}
	name, what, _ := strings.Cut(menu.Join([]string{call}), " ")
	if name == "Shell" && len(boxed) > 0 {
		what = menu.Join(boxed)
	}
	return tool.Label(name, what)
}
