package cline

import (
	"slices"
	"strings"

	"tmux-agent-state/adapters/menu"
	"tmux-agent-state/core"
)

// uncut corrects a reader of Cline's dialogs. They grow to a share of the pane's height, and then lose lines with no sign.
func uncut(read func(string) (core.Dialog, bool)) func(string) (core.Dialog, bool) {
	return func(screen string) (core.Dialog, bool) {
		dialog, found := read(screen)
		if !found {
			return dialog, false
		}
		lines := menu.Lines(screen)
		if dialog.Text[0] != "Cline is asking a question" {
			isCommand := len(dialog.Text) > 3 && dialog.Text[2] == "run_commands" // of an edit it shows only the path
			dialog.Whole = dialog.Whole && isCommand && fits(lines, dialog.Text[0], "[y] Approve", min(14, len(lines)*38/100))
			return dialog, true
		}
		dialog.Question = true
		dialog.Whole = dialog.Whole && fits(lines, dialog.Text[0], "Type a response", min(18, len(lines)*58/100))
		for i, option := range dialog.Options {
			if option.Kind != core.Typed {
				dialog.Options[i].Kind = core.Choice
			}
		}
		return dialog, true
	}
}

// fits reports whether a dialog, from its title to the line that has last, is lower than its limit.
func fits(lines []string, title, last string, limit int) bool {
	const padding = 2
	top := slices.Index(lines, " "+title)
	end := menu.Last(lines, func(line string) bool { return strings.Contains(line, last) })
	return top >= 0 && end > top && end-top+1+padding < limit
}
