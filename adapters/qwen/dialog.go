package qwen

import (
	"strings"

	"tmux-agent-state/adapters/menu"
	"tmux-agent-state/adapters/tool"
	"tmux-agent-state/core"
)

var scrollbar = core.NewPattern(` +[█│]$`)

// Dialog reads an approval or a question. Both stand below their tool's line, and above a spinner that has stopped.
func Dialog(screen string) (core.Dialog, bool) {
	lines := menu.Lines(scrollbar().ReplaceAllString(strings.Join(menu.Lines(screen), "\n"), ""))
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
	if last := &dialog.Options[len(dialog.Options)-1]; !approval { // a field, which has a prompt sign while the mark is on it
		last.Label, last.Keys = strings.TrimPrefix(last.Label, "> "), nil
		last.Field = last.Label == "Type something..."
	}
	return dialog, true
}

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
