package board

import (
	"cmp"
	"image/color"
	"slices"
	"strconv"
	"strings"
	"sync"

	"charm.land/lipgloss/v2"

	agentstate "tmux-agent-state"
	"tmux-agent-state/core"
	"tmux-agent-state/core/act/display"
)

// Text keeps the terminal's own colours, so that it reads on a light ground as on a dark one.
var (
	bold  = lipgloss.NewStyle().Bold(true)
	faint = lipgloss.NewStyle().Faint(true)
	red   = bold.Foreground(lipgloss.Red)
	field = lipgloss.NewStyle().Reverse(true)

	unstyled = lipgloss.NewStyle()
	added    = unstyled.Foreground(lipgloss.Green)
	removed  = unstyled.Foreground(lipgloss.Red)
	cyan     = unstyled.Foreground(lipgloss.Cyan)
)

// plainMarks stand in where agents.conf has not been read.
var plainMarks = sync.OnceValue(func() map[core.Status]display.MarkStyle {
	marks := display.DefaultMarks(string(agentstate.Conf))
	marks[core.StatusIdle] = display.MarkStyle{Glyph: " "}
	return marks
})

// caution is not the terminal's yellow, which is often lost on a light ground.
func caution() *lipgloss.Style {
	return new(unstyled.Foreground(tmuxColor(plainMarks()[core.StatusWorking].Color)))
}

// mark returns a status's mark as the tabs draw it.
func (m model) mark(status core.Status) string {
	look, plain := m.roster.Marks[status], plainMarks()[status]
	return lipgloss.NewStyle().Foreground(tmuxColor(cmp.Or(look.Color, plain.Color))).Render(cmp.Or(look.Glyph, plain.Glyph))
}

// markWidth returns the cells of the widest mark, which every row leaves for its own.
func (m model) markWidth() (width int) {
	for status := range plainMarks() {
		width = max(width, lipgloss.Width(m.mark(status)))
	}
	return width
}

// tmuxColor reads a colour such as #e82424, colour160, red or brightred. Any other is the terminal's own.
func tmuxColor(name string) color.Color {
	names := []string{"black", "red", "green", "yellow", "blue", "magenta", "cyan", "white"}
	base, bright := strings.CutPrefix(name, "bright")
	if number := slices.Index(names, base); number >= 0 {
		if bright {
			number += len(names)
		}
		name = strconv.Itoa(number)
	}
	return lipgloss.Color(strings.TrimPrefix(strings.TrimPrefix(name, "colour"), "color"))
}
