package menu

import (
	"slices"
	"strings"

	"tmux-agent-state/adapters/tool"
	"tmux-agent-state/core"
)

// Boxed reads a dialog that is a box at the end of the screen, and holds a numbered list with "●" on one option.
func Boxed(screen string) (core.Dialog, bool) {
	lines := Lines(screen)
	end := len(lines) - 1
	if !strings.HasPrefix(strings.TrimLeft(lines[end], " "), "╰") {
		return core.Dialog{}, false
	}
	for i, line := range lines {
		lines[i] = strings.TrimPrefix(line, " ") // the box of a question at the start has a margin
	}
	body := lines[Last(lines[:end], func(line string) bool { return !strings.HasPrefix(line, "│") })+1 : end]
	for i, line := range body {
		body[i] = unframe(line)
	}
	body, _ = CutHints(Lines(strings.Join(body, "\n")))
	list, ok := Numbered(body, "●")
	if !ok {
		return core.Dialog{}, false
	}
	var text, boxed []string
	for _, line := range Text(body[:list.Top]) {
		if strings.HasPrefix(line, "│") {
			line = strings.TrimSpace(unframe(line))
			boxed = append(boxed, line)
		}
		text = append(text, line)
	}
	text = slices.DeleteFunc(text, func(line string) bool { return line == "" })
	if len(text) == 0 {
		return core.Dialog{}, false
	}
	options := list.Options()
	if last := &options[len(options)-1]; last.Label == "Enter a custom value" {
		last.Keys, last.Field = nil, true
	}
	return core.Dialog{Subject: core.SanitizeLine(boxedSubject(text, boxed)), Text: text, Options: options, Marked: list.Marked()}, true
}

func unframe(line string) string {
	return strings.TrimRight(strings.TrimSuffix(strings.TrimPrefix(line, "│"), "│"), " ")
}

// boxedSubject is the question, or the tool and what it would do. Only the inner box has the whole of a long command.
func boxedSubject(text, boxed []string) string {
	call, isTool := strings.CutPrefix(text[0], "? ")
	if !isTool && strings.HasSuffix(text[0], "?") {
		return text[0]
	}
	if !isTool {
		return Join(text[min(1, len(text)-1):])
	}
	name, what, _ := strings.Cut(Join([]string{call}), " ")
	if name == "Shell" && len(boxed) > 0 {
		what = Join(boxed)
	}
	return tool.Label(name, what)
}
