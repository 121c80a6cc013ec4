package display

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/width"

	"tmux-agent-state/core"
	"tmux-agent-state/tmux"
)

// Strip is the list of agents that agents.conf draws in a status row, or at the side.
type Strip struct {
	stripRow
	marks map[core.Status]MarkStyle
}

type stripRow struct {
	// Shape is what PlaceStrip has made room for.
	Shape   string `tmux:"@agent_strip_shape"`
	Entries string `tmux:"@agent_strip_entries"`
}

const (
	shapeOption, entriesOption = "@agent_strip_shape", "@agent_strip_entries"
	rowShape, sideShape        = "row", "side"
)

// ReadStrip returns the strip as it was when Query was answered.
func ReadStrip(printed string) Strip { return Strip{tmux.Row[stripRow](printed), Marks(printed)} }

// On reports whether the strip is drawn.
func (s *Strip) On() bool { return s.Shape != "" }

// Show returns the commands that make the strip list the agents among the panes. There are none if it does.
func (s *Strip) Show(panes []core.Pane) []tmux.Command {
	var entries string
	switch s.Shape {
	case rowShape:
		entries = s.rowLayout().format(core.Ranked(panes))
	case sideShape:
		entries = s.sideLayout().format(core.Ranked(panes))
	}
	if entries == s.Entries {
		return nil
	}
	s.Entries = entries
	return []tmux.Command{tmux.SetGlobal(entriesOption, entries)}
}

// piece is a format, and the columns or the rows that it takes at most.
type piece struct {
	format string
	size   int
}

func join(pieces ...piece) (whole piece) {
	for _, part := range pieces {
		whole = piece{whole.format + part.format, whole.size + part.size}
	}
	return whole
}

// form is one way to draw an agent.
type form func(core.Pane) piece

// layout makes one format for clients of every size. Each picks its own branches as it draws.
type layout struct {
	// room is the format for a client's size.
	room string
	// forms go from the fullest to the shortest. Only blocked agents are drawn in any but the first.
	forms []form
	// count stands for the agents that do not fit.
	count func([]core.Pane) piece
}

const (
	// maxRoom is more than a screen is likely to have. What would lie beyond it is only counted.
	maxRoom = 500
	// maxNested keeps a format within the 100 levels that tmux expands.
	maxNested = 70
)

// format draws all the blocked agents in the fullest form in which they fit, and the others in the room that is left.
func (l layout) format(ranked []core.Pane) string {
	blocked := ranked[:countBlocked(ranked)]
	others := ranked[len(blocked):]
	if len(blocked) == 0 {
		return l.fill(others, l.forms[0], 0, maxNested)
	}
	last := len(l.forms) - 1
	format := l.fill(ranked, l.forms[last], 0, min(len(blocked), maxNested))
	for i, draw := range slices.Backward(l.forms[:last]) {
		var head piece
		for _, pane := range blocked {
			head = join(head, draw(pane))
		}
		tail := l.count(others).format
		if i == 0 {
			tail = l.fill(others, draw, head.size, maxNested)
		}
		format = l.choose(head.size+l.count(others).size, head.format+tail, format)
	}
	return format
}

// fill draws at most so many agents, for as long as each leaves room to count the rest.
func (l layout) fill(agents []core.Pane, draw form, used, most int) string {
	if most == 0 || len(agents) == 0 || used > maxRoom {
		return l.count(agents).format
	}
	first, rest := draw(agents[0]), agents[1:]
	used += first.size
	return l.choose(used+l.count(rest).size, first.format+l.fill(rest, draw, used, most-1), l.count(agents).format)
}

func (l layout) choose(need int, fits, otherwise string) string {
	if need > maxRoom {
		return otherwise
	}
	return fmt.Sprintf("#{?#{e|<:%s,%d},%s,%s}", l.room, need, otherwise, fits)
}

func countBlocked(ranked []core.Pane) (count int) {
	for count < len(ranked) && ranked[count].Mark() == core.StatusBlocked {
		count++
	}
	return count
}

const fullName, shortName = 20, 8

func (s *Strip) rowLayout() layout {
	space := piece{" ", 1}
	spaced := func(pane core.Pane, pieces ...piece) piece {
		return join(space, clickable(pane, join(s.head(pane), join(pieces...))), space)
	}
	return layout{
		room: "#{client_width}",
		forms: []form{
			func(pane core.Pane) piece { return spaced(pane, space, plain(pane.Name(), fullName), age(pane)) },
			func(pane core.Pane) piece { return spaced(pane, space, plain(pane.Name(), shortName)) },
			func(pane core.Pane) piece { return spaced(pane) },
		},
		count: s.count,
	}
}

func (s *Strip) sideLayout() layout {
	const maxTask = 60 // tmux cuts it at the edge
	line := func(pane core.Pane, text piece) piece { return piece{clickable(pane, text).format + "#[nl]", 1} }
	name := func(pane core.Pane) piece {
		return line(pane, join(s.head(pane), piece{" ", 1}, plain(pane.Name(), fullName), age(pane)))
	}
	withTask := func(pane core.Pane) piece {
		task := []rune(core.SanitizeLine(pane.Conversation.Task()))
		if len(task) == 0 {
			return name(pane)
		}
		text := inert.Replace(string(task[:min(len(task), maxTask)]))
		return join(name(pane), line(pane, piece{format: "  " + text}))
	}
	return layout{
		room:  "#{E:@agent_side_rows}",
		forms: []form{withTask, name},
		count: func(rest []core.Pane) piece { return piece{s.count(rest).format, min(len(rest), 1)} },
	}
}

// head is an agent's mark and number.
func (s *Strip) head(pane core.Pane) piece {
	number := strconv.Itoa(pane.Number)
	return join(s.mark(pane.Mark()), piece{"#[bold]" + number + "#[default]", len(number)})
}

func (s *Strip) mark(status core.Status) piece {
	style, marked := s.marks[status]
	if !marked {
		return piece{"· ", 2}
	}
	return piece{"#{E:@agent_mark_" + string(status) + "}#[default]", columns(style.Glyph) + 1}
}

// count gives the blocked agents a count of their own, with their mark.
func (s *Strip) count(rest []core.Pane) piece {
	more := func(lead piece, count int) piece {
		if count == 0 {
			return piece{}
		}
		text := "+" + strconv.Itoa(count)
		return join(piece{" ", 1}, lead, piece{text, len(text)})
	}
	blocked := countBlocked(rest)
	return join(more(s.mark(core.StatusBlocked), blocked), more(piece{}, len(rest)-blocked))
}

// age is the time in the state, by tmux's clock.
func age(pane core.Pane) piece {
	if pane.Since == 0 {
		return piece{}
	}
	const minute, hour, day = 60, 3600, 86400
	const now = "#{T:@agent_now}"
	in := func(unit int64) string { return fmt.Sprintf("#{e|/:#{e|-:%s,%d},%d}", now, pane.Since, unit) }
	below := func(limit int64, then, otherwise string) string {
		return fmt.Sprintf("#{?#{e|<:%s,%d},%s,%s}", now, pane.Since+limit, then, otherwise)
	}
	span := below(minute, "<1m", below(hour, in(minute)+"m", below(2*day, in(hour)+"h", in(day)+"d")))
	return piece{" " + span, len(" 59m")}
}

// clickable names the pane for clickBinding. A range of tmux's own kind "pane" leads to no other window.
// Before 3.4, tmux passes over the style.
func clickable(pane core.Pane, text piece) piece {
	if id, real := strings.CutPrefix(pane.ID, "%"); real {
		text.format = "#[range=user|" + clickPrefix + id + "]" + text.format + "#[norange]"
	}
	return text
}

// inert takes out all that a format obeys. Doubling would not do for "%", which tmux halves again at each level.
var inert = strings.NewReplacer("#", "#{@agent_hash}", "%", "#{@agent_percent}", ",", "#,", "}", "#}")

// plain returns foreign text, cut to so many columns. It keeps the end, by which names with one stem differ.
func plain(text string, most int) piece {
	text = core.SanitizeLine(text)
	if columns(text) > most {
		start, end := []rune(text), []rune(text)
		for columns(string(end)) > most/3 {
			end = end[1:]
		}
		for columns(string(start))+1+columns(string(end)) > most {
			start = start[:len(start)-1]
		}
		text = string(start) + "…" + string(end)
	}
	return piece{inert.Replace(text), columns(text)}
}

// columns may count too many, as for a combining mark. That only leaves a gap.
func columns(text string) (count int) {
	for _, char := range text {
		count++
		if kind := width.LookupRune(char).Kind(); kind == width.EastAsianWide || kind == width.EastAsianFullwidth {
			count++
		}
	}
	return count
}
