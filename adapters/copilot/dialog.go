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
	isKnown := slices.Contains(box.After, "Do you want to run this command?") || dialog.Text[0] == "Confirm folder trust"
	dialog.Whole = dialog.Whole && isKnown
	dialog.Excerpt, dialog.Notes = menu.Uncut(box.Inner), box.After
	if len(box.Inner) == 0 {
		dialog.Excerpt, dialog.Notes = diffOf(dialog.Text)
	}
	for i, option := range dialog.Options {
		if strings.HasSuffix(menu.Join([]string{option.Label}), "(Esc to stop)") { // its digit only opens a field
			dialog.Options[i].Keys = []string{"Escape"}
		}
	}
	return dialog, true
}

var diffLine = core.NewPattern(`\A\d+ [-+ ] `)

// diffOf returns what a dialog shows of a diff, and its closing question.
func diffOf(text []string) (excerpt, question []string) {
	changed := slices.DeleteFunc(menu.Uncut(text), func(line string) bool { return !diffLine.Match(line) })
	asks := menu.Last(text, func(line string) bool { return strings.HasPrefix(line, "Do you want to ") })
	return menu.Pieces(changed), text[max(0, asks):]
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
