package menu

import (
	"slices"
	"strings"

	"tmux-agent-state/adapters/tool"
	"tmux-agent-state/core"
)

// Boxed reads a dialog that is a box at the end of the screen, and holds a numbered list with "●" on one option.
func Boxed(screen string) (core.Dialog, bool) {
	dialog, inner, ok := InBox(screen, "●")
	if !ok {
		return dialog, false
	}
	if last := &dialog.Options[len(dialog.Options)-1]; last.Label == "Enter a custom value" {
		last.Keys, last.Field = nil, true
	}
	dialog.Subject = core.SanitizeLine(boxedSubject(dialog.Text, inner))
	return dialog, true
}

// InBox reads such a box with any mark. It gives no Subject, but the lines of a box within the box.
func InBox(screen, mark string) (dialog core.Dialog, inner []string, ok bool) {
	lines := Lines(screen)
	end := len(lines) - 1
	if !strings.HasPrefix(strings.TrimLeft(lines[end], " "), "╰") {
		return core.Dialog{}, nil, false
	}
	for i, line := range lines {
		lines[i] = strings.TrimPrefix(line, " ") // the box of a question at the start has a margin
	}
	body := lines[Last(lines[:end], func(line string) bool { return !strings.HasPrefix(line, "│") })+1 : end]
	for i, line := range body {
		body[i] = unframe(line)
	}
	body, _ = CutHints(Lines(strings.Join(body, "\n")))
	list, ok := Numbered(body, mark)
	if !ok {
		return core.Dialog{}, nil, false
	}
	var text []string
	for _, line := range Text(body[:list.Top]) {
		if strings.HasPrefix(line, "│") {
			line = strings.TrimSpace(unframe(line))
			inner = append(inner, line)
		}
		text = append(text, line)
	}
	text = slices.DeleteFunc(text, func(line string) bool { return line == "" })
	if len(text) == 0 {
		return core.Dialog{}, nil, false
	}
	return core.Dialog{Text: text, Options: list.Options(), Marked: list.Marked()}, inner, true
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
