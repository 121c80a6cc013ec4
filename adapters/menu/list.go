package menu

import (
	"slices"
	"strconv"
	"strings"

	"tmux-agent-state/core"
)

const maxDigit = 9

var checkbox = core.NewPattern(`\A\[([ x✔✓])\] `)

// List is a dialog's numbered options.
type List struct {
	// Top is the index of the first option's line.
	Top    int
	labels []string
	marked int
}

// Numbered reads the list that the lines end in: "1. …", "2. …" and so on, each with the deeper lines below it.
// Exactly one option must begin with mark, unless that is empty.
func Numbered(lines []string, mark string) (List, bool) {
	list := List{Top: Last(lines, func(line string) bool {
		_, _, ok := item(line, mark, 1)
		return ok
	})}
	if list.Top < 0 {
		return List{}, false
	}
	column, marks := indent(lines[list.Top], mark), 0
	for _, line := range lines[list.Top:] {
		label, marked, ok := item(line, mark, len(list.labels)+1)
		switch depth := indent(line, mark); {
		case ok && depth == column:
			if marked {
				list.marked, marks = len(list.labels), marks+1
			}
			list.labels = append(list.labels, label)
		case Text([]string{line}) == nil:
		case depth > column:
			list.labels[len(list.labels)-1] = continued(list.labels[len(list.labels)-1], strings.TrimSpace(line))
		default:
			return List{}, false
		}
	}
	return list, len(list.labels) > 1 && len(list.labels) <= maxDigit && (marks == 1 || mark == "")
}

// continued adds a line to a label. Below a label too short to have wrapped it is a description, which a gap sets apart.
func continued(label, line string) string {
	const wrapsFrom = 28
	if len(label) < wrapsFrom {
		return label + "  " + line
	}
	return label + " " + line
}

func item(line, mark string, number int) (label string, marked, ok bool) {
	rest, marked := strings.CutPrefix(strings.TrimLeft(line, " "), mark)
	label, ok = strings.CutPrefix(strings.TrimLeft(rest, " "), strconv.Itoa(number)+". ")
	label = strings.TrimSuffix(label, " ✓") // an answer gets a tick while its question is still on the screen
	return strings.TrimSpace(label), marked && mark != "", ok
}

// indent returns the column of a line's first character other than the mark.
func indent(line, mark string) int {
	if mark != "" {
		line = strings.Replace(line, mark, " ", 1)
	}
	return len(line) - len(strings.TrimLeft(line, " "))
}

// Options returns the options, each chosen or ticked by its digit. Those that begin with one of typed take typing, and have no keys.
// The mark is first taken back to the top, because on a text field a digit would only be typed.
func (l List) Options(typed ...string) []core.Option {
	options := make([]core.Option, len(l.labels))
	for i, label := range l.labels {
		if box := checkbox().FindStringSubmatch(label); box != nil {
			label = label[len(box[0]):]
			options[i].Kind, options[i].Checked = core.Check, box[1] != " "
		}
		options[i].Label = strings.Join(Columns(label), "  ")
		if !slices.ContainsFunc(typed, func(start string) bool { return strings.HasPrefix(label, start) }) {
			options[i].Keys = append(slices.Repeat([]string{"Up"}, l.marked), strconv.Itoa(i+1))
		}
	}
	return options
}

// Marked returns the number, from 1, of the option that has the mark. The list must have been read with one.
func (l List) Marked() int { return l.marked + 1 }

// Arrowed returns options that are chosen by moving the mark and pressing Enter. They have no keys if marked is -1.
func Arrowed(labels []string, marked int, back, forth string) []core.Option {
	options := make([]core.Option, len(labels))
	for i, label := range labels {
		options[i].Label = label
		if marked >= 0 {
			options[i].Keys = slices.Concat(
				slices.Repeat([]string{back}, max(0, marked-i)), slices.Repeat([]string{forth}, max(0, i-marked)), []string{"Enter"})
		}
	}
	return options
}

// Unnumbered reads a dialog whose last paragraph is a list with no numbers and one mark. It gives no Subject, and keys only if asked to.
func Unnumbered(lines []string, mark string, keys bool) (core.Dialog, bool) {
	lines = Lines(strings.Join(lines, "\n"))
	top := Last(lines, func(line string) bool { return line == "" }) + 1
	var labels []string
	marked := -1
	for _, line := range lines[top:] {
		label, isMarked := strings.CutPrefix(line, " "+mark+" ")
		switch {
		case isMarked && marked < 0:
			marked, labels = len(labels), append(labels, label)
		case strings.HasPrefix(line, "   "):
			labels = append(labels, strings.TrimSpace(line))
		case len(labels) > 0: // a long label wraps to the margin
			labels[len(labels)-1] += line
		}
	}
	text := Text(lines[:top])
	if marked < 0 || len(text) == 0 || slices.Contains(labels, "") {
		return core.Dialog{}, false
	}
	if !keys {
		marked = -1
	}
	return core.Dialog{Text: text, Options: Arrowed(labels, marked, "Up", "Down")}, true
}

// Arrowed returns the options of a list in which a digit only moves the mark. They have keys only if asked to.
func (l List) Arrowed(keys bool) []core.Option {
	if !keys {
		l.marked = -1
	}
	return Arrowed(l.labels, l.marked, "Up", "Down")
}
