package claude

import (
	"slices"
	"strings"

	"tmux-agent-state/adapters/menu"
	"tmux-agent-state/adapters/tool"
	"tmux-agent-state/core"
)

// inputMark begins the input box. Its space is a no-break one.
const inputMark = "❯\u00a0"

// Dialog reads a permission prompt, a question or a plan's approval. Each runs from a rule to a list, and then key hints.
func Dialog(screen string) (core.Dialog, bool) {
	lines := menu.Lines(screen)
	if last := len(lines) - 1; menu.IsRule(lines[last]) { // one with the session's name, if it has one
		lines = lines[:last]
	}
	mark := "❯"
	if box := menu.Last(lines, func(line string) bool { return strings.HasPrefix(line, inputMark) }); box > 0 && menu.IsRule(lines[box-1]) {
		lines, mark = menu.Lines(strings.Join(lines[:box-1], "\n")), "" // text that is typed at a dialog opens the input box below it
	}
	lines, hints := menu.CutHints(lines)
	if strings.Contains(hints, " to save") || mark == "" && !strings.Contains(hints, " to answer") {
		return core.Dialog{}, false
	}
	list, ok := menu.Numbered(lines, mark)
	if !ok {
		return firstQuestion(lines, hints)
	}
	body := lines[menu.Last(lines[:list.Top], menu.IsRule)+1 : list.Top]
	text := menu.Text(body)
	if len(text) == 0 {
		return core.Dialog{}, false
	}
	options := list.Options("Type something", "Tell Claude")
	// Tab turns a permission's "Yes" into a text field, which would take every digit.
	if mark == "" || strings.HasPrefix(text[len(text)-1], "Do you want to ") && strings.HasPrefix(options[0].Label, "Yes, ") {
		options = list.Options("")
	}
	dialog := core.Dialog{Subject: core.SanitizeLine(subject(body)), Text: text, Options: options}
	if mark != "" {
		last := &options[len(options)-1]
		placeholder, _, _ := strings.Cut(last.Label, "  ")
		dialog.Marked, last.Field = list.Marked(), placeholder == "Type something else" || placeholder == "Tell Claude what to change"
	}
	return dialog, true
}

// firstQuestion reads a list with no numbers, such as the one that asks whether to trust a folder.
func firstQuestion(lines []string, hints string) (core.Dialog, bool) {
	rule := menu.Last(lines, menu.IsRule)
	if rule < 0 || hints == "" {
		return core.Dialog{}, false
	}
	dialog, ok := menu.Unnumbered(lines[rule+1:], "❯", menu.Enters(hints))
	if ok {
		dialog.Subject = core.SanitizeLine(dialog.Text[0])
	}
	return dialog, ok
}

// subject is the tool and what stands between the dashed rules, or else the question.
func subject(body []string) string {
	dashed := func(line string) bool { return strings.HasPrefix(line, "╌") }
	from, to := slices.IndexFunc(body, dashed), menu.Last(body, dashed)
	if from < 1 || from == to {
		paragraphs := strings.Split(strings.TrimSpace(strings.Join(body, "\n")), "\n\n")
		return menu.Join(paragraphs[len(paragraphs)-1:])
	}
	if question := menu.Join(body[to+1:]); question != "Do you want to proceed?" {
		return question // an edit's names the file
	}
	name, _, _ := strings.Cut(strings.TrimSpace(body[0]), " ")
	call := menu.Join(body[from+1 : to])
	if strings.HasPrefix(call, name+"(") {
		return call
	}
	return tool.Label(name, call)
}
