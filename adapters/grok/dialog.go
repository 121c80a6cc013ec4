package grok

import (
	"slices"
	"strconv"
	"strings"

	"tmux-agent-state/adapters/menu"
	"tmux-agent-state/adapters/tool"
	"tmux-agent-state/core"
)

var (
	barred = core.NewPattern(`\A {0,2}┃`)
	option = core.NewPattern(`\A(\w) (\([●○]\)|\[.\]) (.*)`)
	// listens are the hints of a dialog that a digit answers. Other hints mean that a field or the conversation has the keys.
	// A pane that is wide enough for these also shows enough of each option to tell its kind.
	listens = core.NewPattern(`Tab:next (option|answer)`)
	// allow heads a dialog that names a request, but does not show it.
	allow = core.NewPattern(`\AAllow (?:Edit to )?(.*)\?\z`)
)

// Dialog reads a permission or a question, whose rows stand behind a bar at the screen's end, or a question of the start screen.
func Dialog(screen string) (core.Dialog, bool) {
	lines := menu.Lines(screen)
	end := menu.Last(lines, barred.Match) + 1
	hints := menu.Text(lines[end:])
	if end == 0 || len(hints) > 1 {
		return atStart(lines)
	}
	var rows []string
	for _, line := range lines[menu.Last(lines[:end], func(line string) bool { return !barred.Match(line) })+1 : end] {
		_, row, _ := strings.Cut(line, "┃")
		rows = append(rows, strings.TrimRight(strings.TrimPrefix(row, "  "), " █"))
	}
	// A command could hold a line like an option, so the list is the last one that starts at 1.
	top := menu.Last(rows, func(row string) bool { return option.Match(row) && row[0] == '1' })
	if top < 0 {
		return core.Dialog{}, false
	}
	dialog := core.Dialog{
		Text:     slices.DeleteFunc(menu.Text(rows[:top]), func(line string) bool { return strings.HasPrefix(line, "← → ") }),
		Options:  options(rows[top:], listens.Match(menu.Join(hints))),
		Question: slices.ContainsFunc(rows[top:], func(row string) bool { return strings.Contains(row, "↑/↓ navigate") }),
	}
	if len(dialog.Text) == 0 {
		return core.Dialog{}, false
	}
	// A low pane drops the lines of a command with no sign, so only the transcript proves a request whole.
	subject := menu.Join(dialog.Text)
	switch named := allow().FindStringSubmatch(subject); {
	case dialog.Question:
		dialog.Whole = rows[0] == "" && !menu.IsCut(dialog.Text)
	case named != nil:
		dialog.Excerpt, dialog.Notes = menu.Pieces(named[1:]), dialog.Text
	default: // the model's description, and the command
		dialog.Excerpt = slices.DeleteFunc(menu.Uncut(dialog.Text), func(line string) bool { return line == "... Ctrl-F to expand" })
		subject = tool.Label(dialog.Text[0], menu.Join(dialog.Text[1:]))
	}
	dialog.Subject = core.SanitizeLine(subject)
	return dialog, true
}

// options reads a list. A digit answers at once, also among boxes to tick, so those are offered as one choice while none is ticked.
func options(rows []string, listening bool) (all []core.Option) {
	ticked := slices.ContainsFunc(rows, func(row string) bool { return option.Match(row) && row[2] == '[' && row[3] != ' ' })
	for _, row := range rows {
		parts := option().FindStringSubmatch(row)
		if parts == nil {
			continue
		}
		next := core.Option{Label: strings.Join(menu.Columns(parts[3]), "  ")}
		switch key := parts[1]; {
		case key == "z":
			next.Kind = core.Typed
		case listening && !ticked && key == strconv.Itoa(len(all)+1):
			next.Keys = []string{key}
		}
		all = append(all, next)
	}
	return all
}

var (
	// startQuestion begins what is asked before the first prompt, and startFoot is the last row of such a screen.
	startQuestion = core.NewPattern(`\A(Do you trust the contents|Login with |Approve in your browser|A browser window will open)`)
	startFoot     = core.NewPattern(`\A +(Grok Build +\d|ctrl\+q  \w)`)
	startOption   = core.NewPattern(`\A(\pL.*?)  +([yn])\z`)
)

// atStart reads whether to trust a folder, or a request to sign in, which is left to the pane.
func atStart(lines []string) (dialog core.Dialog, ok bool) {
	if !startFoot.Match(lines[len(lines)-1]) {
		return dialog, false
	}
	text := menu.Text(lines)
	top := slices.IndexFunc(text, startQuestion.Match)
	if top < 0 {
		return dialog, false
	}
	kinds := map[string]core.OptionKind{"y": core.Always, "n": core.Deny} // trust is kept
	for _, line := range text[top : len(text)-1] {
		parts := startOption().FindStringSubmatch(line)
		if parts != nil {
			dialog.Options = append(dialog.Options, core.Option{Label: parts[1], Keys: parts[2:], Kind: kinds[parts[2]]})
		} else if dialog.Options == nil {
			dialog.Text = append(dialog.Text, line)
		}
	}
	if dialog.Options == nil || dialog.Text == nil {
		dialog.Text, dialog.Options = menu.Columns(text[top])[:1], []core.Option{{Label: "Sign in"}}
	}
	dialog.Subject, dialog.Whole = core.SanitizeLine(dialog.Text[0]), !menu.IsCut(dialog.Text)
	return dialog, true
}
