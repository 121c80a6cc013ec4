package menu

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"tmux-agent-state/adapters/tool"
	"tmux-agent-state/core"
)

// Box is a dialog that is a box at the end of the screen, and holds a numbered list.
type Box struct {
	// Dialog has no Subject. It is Whole if the box's top shows, and nothing in it tells of a cut.
	core.Dialog
	// Inner are the lines of a box within the box, and After is the text below that.
	Inner, After []string
	// Scrolls says that the list may have more options than it shows.
	Scrolls bool
	Hints   string
}

// questionTabs heads each of several questions, and changes as they are answered.
var questionTabs = core.NewPattern(`\A← [□✓] `)

// InBox reads a box in which one option has the mark. If there is no such list, the Box still has its Text and Hints.
func InBox(screen, mark string) (box Box, ok bool) {
	lines := Lines(screen)
	end := len(lines) - 1
	if !strings.HasPrefix(strings.TrimLeft(lines[end], " "), "╰") {
		return box, false
	}
	for i, line := range lines {
		lines[i] = strings.TrimPrefix(line, " ") // the box of a question at the start has a margin
	}
	top := Last(lines[:end], func(line string) bool { return !strings.HasPrefix(line, "│") })
	var body []string
	for _, line := range lines[top+1 : end] {
		line = unframe(line)
		if line == " ▲" || line == " ▼" {
			box.Scrolls = true
		} else if !questionTabs.Match(strings.TrimSpace(line)) {
			body = append(body, line)
		}
	}
	body, box.Hints = CutHints(Lines(strings.Join(body, "\n")))
	list, ok := Numbered(body, mark)
	if !ok {
		list, ok = Numbered(aligned(body, mark), mark)
	}
	if ok {
		body, box.Options, box.Marked = body[:list.Top], list.Options(), list.Marked()
	}
	for _, line := range Text(body) {
		if strings.HasPrefix(line, "│") {
			line = strings.TrimSpace(unframe(line))
			box.Inner, box.After = append(box.Inner, line), nil
		} else {
			box.After = append(box.After, line)
		}
		if line != "" {
			box.Text = append(box.Text, line)
		}
	}
	box.Whole = top >= 0 && strings.HasPrefix(lines[top], "╭") && !IsCut(box.Text)
	return box, ok && len(box.Text) > 0
}

// aligned mends the list that the lines end in. An option that wraps may slip to the left, and go on below its number.
func aligned(lines []string, mark string) []string {
	top := Last(lines, func(line string) bool {
		_, _, ok := item(line, mark, 1)
		return ok
	})
	if top < 0 {
		return nil
	}
	lines, number := slices.Clone(lines), 1
	for i := top; i < len(lines); i++ {
		label, marked, ok := item(lines[i], mark, number)
		switch {
		case ok && marked:
			lines[i] = mark + " " + strconv.Itoa(number) + ". " + label
		case ok:
			lines[i] = "  " + strconv.Itoa(number) + ". " + label
		case lines[i] == "" && Text(lines[i:]) != nil: // this is no list's end
			return nil
		default:
			lines[i] = "     " + lines[i]
			continue
		}
		number++
	}
	return lines
}

func unframe(line string) string {
	return strings.TrimRight(strings.TrimSuffix(strings.TrimPrefix(line, "│"), "│"), " ")
}

// Boxed reads a box with "●" on one option, as Gemini CLI draws it.
func Boxed(screen string) (core.Dialog, bool) {
	box, ok := InBox(screen, "●")
	switch {
	case len(box.Text) > 1 && box.Text[1] == "Review your answers:" && strings.HasPrefix(box.Hints, "Enter to submit"):
		box.Question = true
		box.Options = []core.Option{{Label: "Submit", Keys: []string{"Enter"}}, {Label: "Cancel", Keys: []string{"Escape"}}}
	case !ok:
		return core.Dialog{}, false
	case len(box.Inner) > 0:
		box.Excerpt, box.Notes = Uncut(box.Inner), box.After
		if slices.Contains(box.After, "Apply this change?") {
			box.Excerpt = Pieces(box.Excerpt)
		}
	case box.Text[0] == "Answer Questions":
		box.readQuestion()
	case box.Text[0] == "Ready to start implementation?":
		box.readPlan()
	case slices.ContainsFunc(box.Text, func(line string) bool { return strings.HasPrefix(line, "MCP Server: ") }):
		box.Whole = false // the tool's input is folded away
	}
	if last := &box.Options[len(box.Options)-1]; last.Label == "Enter a custom value" && last.Kind != core.Check {
		last.Keys, last.Field = nil, true
	}
	for i, option := range box.Options {
		if option.Label == "Modify with external editor" {
			box.Options[i].Keys = nil
		}
	}
	box.Subject = core.SanitizeLine(boxedSubject(box.Text, box.Inner))
	return box.Dialog, true
}

// readQuestion leaves the boxes of a lone question without a Submit, because the option that ends it is scrolled away.
func (b *Box) readQuestion() {
	const tickHint = "(Select all that apply)"
	question := slices.DeleteFunc(Uncut(b.Text[1:]), func(line string) bool { return line == tickHint })
	b.Question = true
	if !b.Whole || b.Scrolls {
		b.Whole, b.Excerpt = false, Pieces(strings.FieldsFunc(Join(question), isSign))
	}
	if strings.Contains(b.Hints, "←/→ to switch") {
		b.Submit, b.Notes = "Right", []string{"These options answer: " + Join(question)}
	}
	for i, option := range b.Options {
		if option.Kind == core.Check && strings.HasPrefix(option.Label, "All of the above") { // it ticks and clears the others
			b.Options[i].Kind, b.Options[i].Keys = core.Choice, nil
		}
	}
}

func isSign(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }

func (b *Box) readPlan() {
	b.Excerpt, b.Notes = Words(Uncut(b.Text[1:])), b.Text[:1]
	if last := &b.Options[len(b.Options)-1]; last.Label == "Type your feedback..." {
		last.Keys, last.Field = nil, true
	}
	if strings.Contains(b.Hints, "Esc to cancel") {
		b.Options = append(b.Options, core.Option{Label: "Cancel", Keys: []string{"Escape"}})
	}
}

// boxedSubject is the question, or the tool and what it would do. Only the inner box has the whole of a long command.
func boxedSubject(text, boxed []string) string {
	call, isTool := strings.CutPrefix(text[0], "? ")
	if !isTool && strings.HasSuffix(text[0], "?") {
		return text[0]
	}
	if !isTool {
		return Join(text[min(1, len(text)-1):])
	}
	name, what, _ := strings.Cut(Join([]string{call}), " ")
	if name == "Shell" && len(boxed) > 0 {
		what = Join(boxed)
	}
	return tool.Label(name, what)
}
