package copilot

import (
	"slices"
	"strings"

	"tmux-agent-state/adapters/menu"
	"tmux-agent-state/adapters/tool"
	"tmux-agent-state/core"
)

// Dialog reads an approval, which is a box, or a question, which is a form between two rules.
func Dialog(screen string) (core.Dialog, bool) {
	box, ok := menu.InBox(screen, "❯")
	if !ok {
		return form(menu.Lines(screen))
	}
	dialog := box.Dialog
	dialog.Subject = core.SanitizeLine(tool.Label(dialog.Text[0], menu.Join(box.Inner)))
	for i, option := range dialog.Options {
		if strings.HasSuffix(option.Label, "(Esc to stop)") { // its digit only opens a field
			dialog.Options[i].Keys = []string{"Escape"}
		}
	}
	return dialog, true
}

func form(lines []string) (core.Dialog, bool) {
	end := len(lines) - 1
	top := menu.Last(lines[:end], menu.IsRule) + 1
	if !menu.IsRule(lines[end]) || !strings.HasPrefix(lines[top], " Copilot needs information") {
		return core.Dialog{}, false
	}
	body, hints := menu.CutHints(lines[top+1 : end])
	dialog, ok := menu.Unnumbered(body, "❯", menu.Enters(hints) && !strings.Contains(hints, "space"))
	dialog.Subject = core.SanitizeLine(menu.Join(dialog.Text))
	dialog.Question, dialog.Whole = true, !menu.IsCut(dialog.Text)
	if at := slices.IndexFunc(dialog.Options, func(option core.Option) bool { return strings.HasPrefix(option.Label, "Other (type") }); at >= 0 {
		dialog.Options[at].Keys, dialog.Options[at].Kind = nil, core.Typed
	}
	return dialog, ok
}
