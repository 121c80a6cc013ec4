package kimi

import (
	"slices"
	"strconv"
	"strings"

	"tmux-agent-state/adapters/menu"
	"tmux-agent-state/adapters/tool"
	"tmux-agent-state/core"
)

const planTool = "ExitPlanMode"

// fileTools are the tools that change a file, by the title of their approval.
var fileTools = map[string]string{"Write this file?": "Write", "Apply these edits?": "Edit"}

var (
	rule = core.NewPattern(`\A ─+\z`)
	// choiceRow and boxRow begin an option of a question.
	choiceRow = core.NewPattern(`\A(   [→ ] )\[(\d)\] `)
	boxRow    = core.NewPattern(`\A   \[[ ✓]\] `)
	// note is a line of an approval that no tool's input has.
	note = core.NewPattern(`\A   (cwd|Dangerous): `)
	// labels begin what an approval shows of a call, in Kimi Code's own words.
	labels = core.NewPattern(`\A   (search|scope:|agent|skill|read|write|edit|glob|grep|Stop task|Start goal:|Done when:) `)
)

// Dialog reads an approval, a question or the question of trust. Each stands between two rules, in place of the input box.
func Dialog(screen string) (core.Dialog, bool) {
	lines := menu.Lines(screen)
	end := menu.Last(lines, rule.Match)
	notFooter := func(line string) bool { return line != "" && line[0] != ' ' || strings.HasPrefix(line, " ╭") }
	if end < 2 || slices.ContainsFunc(lines[end:], notFooter) {
		return core.Dialog{}, false
	}
	top := menu.Last(lines[:end-1], rule.Match)
	body, hints := lines[top+1:end-1], strings.TrimSpace(lines[end-1])
	switch {
	case strings.HasPrefix(hints, "↑/↓ select · "), strings.HasPrefix(hints, "Type feedback · "):
		return approval(body, top >= 0)
	case strings.HasPrefix(hints, "↑↓ select  "), strings.HasPrefix(hints, "type answer  "):
		return question(body, top >= 0, strings.HasPrefix(hints, "type"))
	case len(body) > 1 && body[0] == "  Trust this folder?":
		return trust(body)
	}
	return core.Dialog{}, false
}

// isCut also knows the three dots that end a line which is too wide.
func isCut(lines []string) bool {
	return menu.IsCut(lines) || slices.ContainsFunc(lines, func(line string) bool { return strings.HasSuffix(line, "...") })
}

func approval(body []string, hasTop bool) (core.Dialog, bool) {
	list, ok := menu.Numbered(body, "▶")
	if !ok {
		return core.Dialog{}, false
	}
	shown, title := slices.Clone(body[:list.Top]), ""
	dialog := core.Dialog{Text: menu.Text(shown), Options: list.Options(), Marked: list.Marked()}
	if hasTop && len(shown) > 0 {
		title, shown = strings.TrimPrefix(shown[0], "   ▶ "), shown[1:]
	}
	uncut := hasTop && !isCut(shown)
	for i, line := range shown {
		if note.Match(line) {
			dialog.Notes, line = append(dialog.Notes, strings.TrimSpace(line)), ""
		}
		shown[i] = strings.TrimSuffix(labels().ReplaceAllString(line, ""), "...")
	}
	text := menu.Text(shown)
	subject, excerpt := title, menu.Uncut(text)
	switch name, named := strings.CutPrefix(strings.TrimSuffix(title, "?"), "Approve "); {
	case title == "Run this command?", !hasTop:
		command, _ := menu.Command(text)
		subject, dialog.Excerpt, dialog.Whole = tool.Label("Bash", command), excerpt, uncut
	case fileTools[title] != "": // the screen shows neither what is overwritten nor whether every match is replaced
		subject = tool.Label(fileTools[title], menu.Join(text[:min(1, len(text))]))
		dialog.Excerpt = append(menu.Pieces(excerpt), fileTools[title])
	case title == "Ready to build with this plan?":
		dialog.Excerpt = []string{planTool}
		planKinds(dialog.Options)
	case named:
		subject, dialog.Excerpt = tool.Label(name, menu.Join(text)), append(menu.Words(excerpt), name)
	default:
		dialog.Excerpt = menu.Words(excerpt)
	}
	for i, option := range dialog.Options {
		if option.Kind == "" && strings.HasPrefix(option.Label, "Switch to ") { // a goal may start in a mode that asks less
			dialog.Options[i].Kind = core.Always
		}
	}
	dialog.Subject = core.SanitizeLine(subject)
	return dialog, true
}

// planKinds sets the kinds by position, since the model may word the options that approve. Reject and Revise come last.
func planKinds(options []core.Option) {
	last := len(options) - 1
	for i := range last - 1 {
		options[i].Kind = core.Allow
	}
	options[last].Kind, options[last].Keys = core.Typed, nil
}

// question reads one page of questions, or the page that submits them. A digit chooses or ticks, though boxes show none.
func question(body []string, hasTop, typing bool) (core.Dialog, bool) {
	rows, mark, boxes := slices.Clone(body), "→", 0
	for i, line := range rows {
		rows[i] = choiceRow().ReplaceAllString(line, "$1$2. ")
		if boxRow.Match(line) {
			mark, boxes = "", boxes+1
			rows[i] = "   " + strconv.Itoa(boxes) + ". " + strings.TrimSpace(line)
		}
	}
	list, ok := menu.Numbered(rows, mark)
	text := menu.Text(body[:max(0, list.Top)])
	if !ok || len(text) == 0 {
		return core.Dialog{}, false
	}
	dialog := core.Dialog{Subject: text[len(text)-1], Text: text, Options: list.Options(), Question: true, Whole: hasTop && !menu.IsCut(text)}
	if at := slices.IndexFunc(body, func(line string) bool { return strings.HasPrefix(line, "  ? ") }); at >= 0 && at < list.Top {
		dialog.Subject = strings.TrimPrefix(menu.Join(body[at:list.Top]), "? ")
		other := &dialog.Options[len(dialog.Options)-1]
		other.Keys = nil
		if boxes == 0 {
			other.Kind = core.Typed
		}
	}
	if boxes > 0 && !typing { // in the field, a digit would be typed
		dialog.Submit = "Tab"
	}
	dialog.Subject = core.SanitizeLine(dialog.Subject)
	return dialog, true
}

func trust(body []string) (core.Dialog, bool) {
	options := []string{"Trust this folder", "Don't trust"}
	marked := slices.IndexFunc(options, func(label string) bool { return slices.Contains(body, "   ❯ "+label) })
	first := menu.Last(body, func(line string) bool { return strings.TrimLeft(line, " ❯") == options[0] })
	if marked < 0 || first < 2 {
		return core.Dialog{}, false
	}
	text := menu.Text(slices.Concat(body[:1], body[2:first])) // the second line has the keys
	dialog := core.Dialog{Subject: text[0], Text: text, Whole: !isCut(text), Options: menu.Arrowed(options, marked, "Up", "Down")}
	dialog.Options[1].Kind = core.Deny
	return dialog, true
}
