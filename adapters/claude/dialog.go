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

var (
	// scrolled stands below the options of a dialog that is taller than the pane.
	scrolled = core.NewPattern(`\A [↑↓] .*\d+ more lines?`)
	// markedButton is the row below a list of boxes, with the mark on it.
	markedButton = core.NewPattern(`\A +❯ +(Submit|Next)\z`)
	// tabs heads a question, and shows which of several have an answer.
	tabs = core.NewPattern(`\A +Ask( · |  )`)
	// withheld stands in the place of a value that is too long to draw.
	withheld = core.NewPattern(`be shown in full|approval withheld`)
	// gutter is what stands left of a file's line. Its group is the sign of a diff.
	gutter = core.NewPattern(`\A(?: *\d+ | +)([-+]?)`)
)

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
	cutAt := menu.Last(lines, scrolled.Match)
	if cutAt >= 0 {
		lines[cutAt] = ""
	}
	lines, hints := menu.CutHints(lines)
	if strings.Contains(hints, " to save") || mark == "" && !strings.Contains(hints, " to answer") {
		return core.Dialog{}, false
	}
	list, ok := menu.Numbered(lines, mark)
	if button := menu.Last(lines, markedButton.Match); !ok && button >= 0 {
		return lastStep(lines[:button], lines[button], hints)
	}
	if !ok {
		return firstQuestion(lines, hints)
	}
	dialog := readRequest(lines[:list.Top], cutAt >= list.Top)
	text := dialog.Text
	if len(text) == 0 {
		return core.Dialog{}, false
	}
	options := list.Options("Type something", "Tell Claude")
	// Tab turns a permission's "Yes" into a text field, which would take every digit.
	if mark == "" || strings.HasPrefix(text[len(text)-1], "Do you want to ") && strings.HasPrefix(options[0].Label, "Yes, ") {
		options = list.Options("")
	}
	dialog.Options = options
	if strings.Contains(hints, "to switch") || strings.Contains(hints, "to toggle") {
		dialog.Submit = "Right"
	}
	if mark != "" {
		last := &options[len(options)-1]
		placeholder, _, _ := strings.Cut(last.Label, "  ")
		if last.Kind == core.Check { // the button that goes on stands below it
			last.Label = strings.TrimSuffix(strings.TrimSuffix(last.Label, "  Next"), "  Submit")
		}
		dialog.Marked, last.Field = list.Marked(), last.Kind != core.Check && placeholder == "Type something else" || placeholder == "Tell Claude what to change"
	}
	return dialog, true
}

// lastStep reads boxes whose mark has moved on to the button below them, as a dialog with that one option.
func lastStep(lines []string, button, hints string) (core.Dialog, bool) {
	list, ok := menu.Numbered(lines, "")
	if !ok {
		return core.Dialog{}, false
	}
	dialog := readRequest(lines[:list.Top], false)
	for _, box := range list.Options() {
		if box.Checked {
			dialog.Text = append(dialog.Text, "✔ "+box.Label)
		}
	}
	marked := -1
	if menu.Enters(hints) {
		marked = 0
	}
	dialog.Options = menu.Arrowed([]string{strings.Trim(button, " ❯")}, marked, "Up", "Down")
	return dialog, len(dialog.Text) > 0
}

// firstQuestion reads a list with no numbers, such as the one that asks whether to trust a folder.
func firstQuestion(lines []string, hints string) (core.Dialog, bool) {
	rule := menu.Last(lines, menu.IsRule)
	if rule < 0 || hints == "" {
		return core.Dialog{}, false
	}
	body := "\n" + strings.Join(lines[rule+1:], "\n")
	if strings.Contains(body, "\n  ❯ ") { // one that comes after the banner has a wider margin
		body = strings.ReplaceAll(body, "\n ", "\n")
	}
	dialog, ok := menu.Unnumbered(strings.Split(body, "\n"), "❯", menu.Enters(hints))
	if ok {
		dialog.Subject, dialog.Whole = core.SanitizeLine(dialog.Text[0]), true
	}
	return dialog, ok
}

func isDashed(line string) bool { return strings.HasPrefix(line, "╌") }

// readRequest reads what stands above the options: a heading, the request between two dashed rules, and a question.
// cut says that the dialog is taller than the pane.
func readRequest(lines []string, cut bool) core.Dialog {
	top := menu.Last(lines, menu.IsRule)
	isPlan := top > 0 && slices.ContainsFunc(lines[max(0, top-2):top], isDashed) // a rule sets its question apart
	if isPlan {
		top = menu.Last(lines[:top], menu.IsRule)
	}
	body := lines[top+1:]
	dialog := core.Dialog{Whole: top >= 0 && !cut}
	if at := slices.IndexFunc(body, tabs.Match); at >= 0 {
		body, dialog.Question = body[at+1:], true
	}
	dialog.Text = menu.Text(body)
	dialog.Whole = dialog.Whole && !withheld.Match(strings.Join(strings.Fields(strings.Join(body, " ")), " "))
	to := menu.Last(body, isDashed)
	if to < 0 {
		paragraphs := strings.Split(strings.TrimSpace(strings.Join(body, "\n")), "\n\n")
		dialog.Subject = core.SanitizeLine(menu.Join(paragraphs[len(paragraphs)-1:]))
		dialog.Whole = dialog.Whole && (dialog.Question || !menu.IsCut(body))
		dialog.Question = dialog.Question || !strings.HasPrefix(dialog.Subject, "Do you want to ") && !strings.HasSuffix(dialog.Subject, " to proceed?")
		return dialog
	}
	from := menu.Last(body[:to], isDashed)
	heading, request := menu.Text(body[:max(0, from)]), body[from+1:to]
	dialog.Notes = menu.Text(body[to+1:])
	dialog.Whole = dialog.Whole && !menu.IsCut(request)
	dialog.Subject = core.SanitizeLine(subject(heading, request, menu.Join(dialog.Notes)))
	dialog.Excerpt = excerpt(heading, request, menu.Join(dialog.Notes), isPlan)
	return dialog
}

// aboutFile is the question of an edit or a write. Its groups are the verb and the file's name.
var aboutFile = core.NewPattern(`Do you want to (make this edit to|overwrite|create) (?:.*/)?(.+)\?`)

// excerpt leaves out the unchanged lines of a diff, which the request may cut elsewhere.
func excerpt(heading, request []string, question string, isPlan bool) (pieces []string) {
	file := aboutFile().FindStringSubmatch(question)
	if isPlan || file == nil && len(heading) > 0 && !strings.HasPrefix(heading[0], "Bash") {
		return menu.Words(request)
	}
	if file != nil {
		pieces = append(pieces, file[2])
	}
	for _, line := range request {
		left := gutter().FindStringSubmatch(line)
		switch {
		case file == nil || left == nil:
			pieces = append(pieces, line)
		case file[1] == "create" || strings.TrimSpace(left[1]) != "":
			pieces = append(pieces, strings.TrimPrefix(line, left[0]))
		}
	}
	return pieces
}

// subject is the tool and what it would do, or else the question.
func subject(heading, request []string, question string) string {
	if question != "Do you want to proceed?" {
		return question // an edit's names the file
	}
	call := menu.Join(strings.Split(strings.ReplaceAll("\n"+strings.Join(request, "\n"), "\n │", "\n"), "\n"))
	if len(heading) == 0 {
		return "… " + call
	}
	name, _, _ := strings.Cut(heading[0], " ")
	if strings.HasPrefix(call, name+"(") {
		return call
	}
	return tool.Label(name, call)
}
