package qwen

import (
	"slices"
	"strings"

	"tmux-agent-state/adapters/menu"
	"tmux-agent-state/adapters/tool"
	"tmux-agent-state/core"
)

var (
	// margins are the scroll bar, and the hint below a dialog that is cut.
	margins = core.NewPattern(` +[█│]$|^Press \S+ to show more lines$`)
	// changedLine is one that an edit removes or adds, or one of a new file.
	changedLine = core.NewPattern(`\A +\d+ \S`)
)

// Dialog reads an approval or a question. Both stand below their tool's line, and above a spinner that has stopped.
func Dialog(screen string) (core.Dialog, bool) {
	lines := menu.Lines(margins().ReplaceAllString(strings.Join(menu.Lines(screen), "\n"), ""))
	foot := menu.Last(lines, func(line string) bool { return line == "" }) + 1
	if foot == len(lines) || !strings.HasPrefix(lines[foot], "  ⠏ ") {
		return core.Dialog{}, false
	}
	call := menu.Last(lines[:foot], func(line string) bool { return strings.HasPrefix(line, "  ? ") })
	body, _ := menu.CutHints(menu.Lines(strings.Join(lines[max(0, call):foot], "\n")))
	list, approval := menu.Numbered(body, "›")
	ok := approval
	if !approval {
		list, ok = menu.Numbered(body, "❯")
	}
	text := menu.Text(body[:max(0, list.Top)])
	if !ok || len(text) == 0 {
		return core.Dialog{}, false
	}
	dialog := core.Dialog{Subject: core.SanitizeLine(subject(body[:list.Top], approval && call >= 0)), Text: text, Options: list.Options(), Marked: list.Marked()}
	if approval {
		readRequest(&dialog, body[:list.Top], call >= 0)
	} else {
		dialog.Question, dialog.Whole = true, call >= 0 && !menu.IsCut(text)
	}
	if last := &dialog.Options[len(dialog.Options)-1]; !approval { // a field, which has a prompt sign while the mark is on it
		last.Label, last.Keys = strings.TrimPrefix(last.Label, "> "), nil
		last.Field = last.Label == "Type something..."
	}
	return dialog, true
}

// readRequest reads an approval from its tool's line on, or from the screen's top if that line does not show.
// A wrapped line below the first paragraph may lose its last character, so only a command that both agree on is whole.
func readRequest(dialog *core.Dialog, lines []string, hasCall bool) {
	gap := max(0, slices.Index(lines, ""))
	call, below := strings.Replace(menu.Join(lines[:gap]), "←", "", 1), menu.Uncut(lines[gap:])
	question := dialog.Text[len(dialog.Text)-1]
	dialog.Notes = []string{question}
	switch {
	case strings.HasPrefix(question, "Allow execution of") || strings.HasPrefix(call, "? Shell "):
		dialog.Notes = nil
		for _, line := range below {
			if strings.HasPrefix(line, "     ") {
				dialog.Excerpt = append(dialog.Excerpt, line)
			} else if line != "" {
				dialog.Notes = append(dialog.Notes, strings.TrimSpace(line))
			}
		}
		rest, agree := strings.CutPrefix(unspaced(call), "?Shell"+unspaced(dialog.Excerpt...))
		dialog.Whole = hasCall && agree && !menu.IsCut(lines) && (rest == "" || rest[0] == '(' || rest[0] == '[')
	case question == "Apply this change?":
		dialog.Excerpt = menu.Pieces(slices.DeleteFunc(below, func(line string) bool { return !changedLine.Match(line) }))
	default:
		dialog.Excerpt = menu.Words(slices.DeleteFunc(below, func(line string) bool { return strings.HasSuffix(line, "?") }))
	}
}

func unspaced(lines ...string) string { return strings.ReplaceAll(strings.Join(lines, ""), " ", "") }

// subject is the tool and what it would do, or else the last paragraph. Only the second paragraph has the whole of a long command.
func subject(lines []string, ofCall bool) string {
	paragraphs := strings.Split(strings.TrimSpace(strings.Join(lines, "\n")), "\n\n")
	if !ofCall {
		return menu.Join(paragraphs[len(paragraphs)-1:])
	}
	name, what, _ := strings.Cut(menu.Join([]string{strings.Replace(strings.TrimPrefix(paragraphs[0], "? "), "←", "", 1)}), " ")
	if name == "Shell" && len(paragraphs) > 2 {
		what = menu.Join(paragraphs[1 : len(paragraphs)-1])
	}
	return tool.Label(name, what)
}
