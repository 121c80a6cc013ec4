package codex

import (
	"slices"
	"strings"

	"tmux-agent-state/adapters/menu"
	"tmux-agent-state/core"
)

// dialog reads an approval, a question or the plan menu. Each runs from a heading to a line of key hints.
func dialog(screen string) (core.Dialog, bool) {
	lines := menu.Lines(screen)
	foot := menu.Last(lines, func(line string) bool { return line == "" }) + 1 // the hints may wrap
	hints := menu.Join(lines[foot:])
	list, ok := menu.Numbered(lines[:foot], "›")
	if !ok || !strings.Contains(hints, "enter") || !strings.Contains(hints, "esc") {
		return core.Dialog{}, false
	}
	// A command may quote a heading, so the first one below the conversation counts.
	body := lines[menu.Last(lines[:list.Top], func(line string) bool { return line != "" && line[0] != ' ' })+1 : list.Top]
	top := slices.IndexFunc(body, isHeading)
	if top < 0 {
		return core.Dialog{}, false
	}
	text := menu.Text(body[top:])
	return core.Dialog{Subject: core.Line(subject(text)), Text: text, Options: list.Options()}, true
}

func isHeading(line string) bool {
	return slices.ContainsFunc([]string{"Would you like to ", "Do you want to ", "Question ", planMenu}, func(start string) bool {
		return strings.HasPrefix(line, "  "+start)
	})
}

func subject(text []string) string {
	if command, ok := menu.Command(text); ok {
		return command
	}
	if strings.HasPrefix(text[0], "Question ") && len(text) > 1 {
		return menu.Join(text[1:])
	}
	return text[0]
}
