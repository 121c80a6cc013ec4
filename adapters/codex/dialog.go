package codex

import (
	"slices"
	"strings"

	"tmux-agent-state/adapters/menu"
	"tmux-agent-state/core"
)

// Dialog reads an approval, a question or the plan menu, or a question at the start. Each is a list below the conversation.
func Dialog(screen string) (core.Dialog, bool) {
	dialog, _ := readDialog(screen)
	return dialog, dialog.Options != nil
}

// readDialog also reports whether the dialog belongs to a turn. Any other has the shape of a menu that the person opened.
func readDialog(screen string) (_ core.Dialog, ofTurn bool) {
	lines, hints := menu.CutHints(menu.Lines(screen))
	list, ok := menu.Numbered(lines, "›")
	if !ok {
		return core.Dialog{}, false
	}
	// A command may quote a heading, so the first one below the conversation counts.
	body := lines[menu.Last(lines[:list.Top], func(line string) bool { return line != "" && line[0] != ' ' })+1 : list.Top]
	if top := slices.IndexFunc(body, isHeading); top >= 0 {
		text := menu.Text(body[top:])
		return core.Dialog{Subject: core.SanitizeLine(subject(text)), Text: text, Options: list.Options()}, true
	}
	if text := menu.Text(body); len(body) == list.Top && len(text) > 0 && hints != "" {
		return core.Dialog{Subject: core.SanitizeLine(menu.Join(text)), Text: text, Options: list.Arrowed(menu.Enters(hints))}, false
	}
	return core.Dialog{}, false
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
