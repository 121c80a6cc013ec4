package codex

import (
	"path"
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
		dialog := readRequest(menu.Text(body[top:]))
		dialog.Options = list.Options()
		return dialog, true
	}
	if text := menu.Text(body); len(body) == list.Top && len(text) > 0 && hints != "" {
		return core.Dialog{Subject: core.SanitizeLine(menu.Join(text)), Text: text, Whole: true, Options: list.Arrowed(menu.Enters(hints))}, false
	}
	return core.Dialog{}, false
}

// readRequest reads a dialog's text from its heading on. That of an edit names only the files, so it is never whole.
func readRequest(text []string) core.Dialog {
	dialog := core.Dialog{Subject: core.SanitizeLine(subject(text)), Text: text, Question: strings.HasPrefix(text[0], "Question ")}
	dialog.Whole = dialog.Question || !menu.IsCut(text)
	if last := len(text) - 1; strings.HasPrefix(text[last], "[… ") {
		text = text[:last]
	}
	command := slices.IndexFunc(text, func(line string) bool { return strings.HasPrefix(line, "$ ") })
	switch {
	case strings.Contains(text[0], " edits"):
		dialog.Whole, dialog.Notes = false, text
		for _, destination := range strings.Split(strings.Join(text, ""), "Destination:")[1:] {
			dialog.Excerpt = append(dialog.Excerpt, path.Base(destination))
		}
	case command >= 0:
		dialog.Notes, dialog.Excerpt = text[:command], text[command:]
	}
	return dialog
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
