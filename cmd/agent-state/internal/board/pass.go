package board

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"

	tea "charm.land/bubbletea/v2"
	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"

	"tmux-agent-state/core"
	"tmux-agent-state/core/act/input"
	"tmux-agent-state/core/plumbing/lang"
)

const (
	// endPass is the terminal's key for SIGQUIT, which is why agents leave it alone.
	endPass    = `ctrl+\`
	watchEvery = 100 * time.Millisecond
)

// pass is one spell of passing the person's keys to an agent.
type pass struct {
	// first is the pane as it was at the start. Only that agent gets keys.
	first  core.Pane
	screen core.Capture
	// queue has what is still to be typed. Its first stroke is on its way.
	queue []input.Stroke
	// stopped says why no more keys are passed. They are then dropped, since they are not meant for the board.
	stopped error
}

type (
	watchDue struct{ *pass }
	watched  struct {
		*pass
		now core.Capture
		err error
	}
	passed struct {
		*pass
		err error
	}
)

func (m model) startPassing(pane core.Pane) (tea.Model, tea.Cmd) {
	m.mode, m.pass = passing, &pass{first: pane}
	return m, m.watch(m.pass)
}

func (m model) watch(p *pass) tea.Cmd {
	if m.mode != passing || m.pass != p {
		return nil
	}
	return action(func(ctx context.Context) (tea.Msg, error) {
		seen, err := m.target(p.first).Watch(ctx, p.first)
		return watched{p, seen.Screen, err}, nil
	})
}

func afterWatch(msg watched) tea.Cmd {
	msg.screen = msg.now
	if msg.err != nil {
		msg.stopped = msg.err
		return nil
	}
	return after(watchEvery, watchDue{msg.pass})
}

func (m model) passKey(key tea.KeyPressMsg) (tea.Model, tea.Cmd) {
	switch name := tmuxKey(key); {
	case key.String() == endPass:
		m.mode = browsing
		return m, m.capture()
	case key.Text != "":
		return m, m.enqueue(input.Stroke{Letters: key.Text})
	case name != "":
		return m, m.enqueue(input.Stroke{Key: name})
	}
	return m, nil
}

// enqueue keeps the strokes in order. Letters that wait go together, so that fast typing does not fall behind.
func (m model) enqueue(stroke input.Stroke) tea.Cmd {
	p, last := m.pass, len(m.pass.queue)-1
	switch {
	case p.stopped != nil || stroke == input.Stroke{}:
	case last < 0:
		p.queue = append(p.queue, stroke)
		return m.passFirst(p)
	case last > 0 && stroke.Letters != "" && p.queue[last].Letters != "" && len(p.queue[last].Letters) < maxLetters:
		p.queue[last].Letters += stroke.Letters
	default:
		p.queue = append(p.queue, stroke)
	}
	return nil
}

// maxLetters keeps a command well within what tmux takes.
const maxLetters = 1000

func (m model) passFirst(p *pass) tea.Cmd {
	stroke := p.queue[0]
	return m.toTheEnd(action(func(ctx context.Context) (tea.Msg, error) {
		return passed{p, m.target(p.first).Pass(ctx, p.first, stroke)}, nil
	}))
}

func (m model) afterPass(msg passed) tea.Cmd {
	msg.queue = msg.queue[1:]
	if msg.err != nil {
		msg.stopped = msg.err
	}
	if msg.stopped != nil || len(msg.queue) == 0 {
		return nil
	}
	return m.passFirst(msg.pass)
}

var tmuxKeys = map[rune]string{
	tea.KeyEnter: "Enter", tea.KeyEscape: "Escape", tea.KeyTab: "Tab", tea.KeyBackspace: "BSpace", tea.KeySpace: "Space",
	tea.KeyUp: "Up", tea.KeyDown: "Down", tea.KeyLeft: "Left", tea.KeyRight: "Right", tea.KeyHome: "Home", tea.KeyEnd: "End",
	tea.KeyPgUp: "PPage", tea.KeyPgDown: "NPage", tea.KeyInsert: "IC", tea.KeyDelete: "DC",
}

// tmuxKey returns a key's name in tmux, or "" if it has none there: tmux would type an unknown name as text.
func tmuxKey(key tea.KeyPressMsg) string {
	name, shift := tmuxKeys[key.Code], key.Mod.Contains(tea.ModShift)
	control, moves := key.Mod.Contains(tea.ModCtrl), name != "" && key.Code > unicode.MaxRune
	switch {
	case name == "Tab" && shift:
		return "BTab"
	case name == "Enter" && (shift || control): // not every tmux can send these, and Enter alone would submit
		return "C-j"
	case key.Code >= tea.KeyF1 && key.Code <= tea.KeyF12:
		name, moves = fmt.Sprint("F", key.Code-tea.KeyF1+1), true
	case name == "" && key.Code > ' ' && key.Code < unicode.MaxASCII:
		name = string(key.Code)
	}
	hasControl := moves || name == "Space" || len(name) == 1 && strings.Contains("abcdefghijklmnopqrstuvwxyz]^_", name)
	switch {
	case name == "" || control && !hasControl:
		return ""
	case shift && moves:
		name = "S-" + name
	case shift && len(name) == 1 && !control:
		name = strings.ToUpper(name)
	}
	if control {
		name = "C-" + name
	}
	if key.Mod.Contains(tea.ModAlt) {
		name = "M-" + name
	}
	return name
}

// passedPane returns the end of the pane's screen, in its own colours, and its cursor if that is in view.
func (m model) passedPane() ([]string, *tea.Cursor) {
	screen := m.pass.screen
	lines := strings.Split(screen.Text, "\n")
	for len(lines) > 1 && strings.TrimSpace(ansi.Strip(lines[len(lines)-1])) == "" {
		lines = lines[:len(lines)-1]
	}
	top := min(len(lines)-1, max(0, len(lines)-(m.height-1-len(m.foot()))))
	lines = lines[top:]
	lines[len(lines)-1] += ansi.ResetStyle
	cut := ""
	if top > 0 || slices.ContainsFunc(lines, func(line string) bool { return lipgloss.Width(line) > m.width }) {
		cut = lang.Text("cut to fit")
	}
	var cursor *tea.Cursor
	if y := screen.CursorY - top; screen.CursorShown && y >= 0 && y < len(lines) && m.pass.stopped == nil {
		cursor = tea.NewCursor(screen.CursorX, y+1)
	}
	return append([]string{m.rule(m.pass.first.Name(), m.pass.first.Who(), cut)}, lines...), cursor
}

func (m model) passFoot() []string {
	keys := help(endPass, lang.Text("back"))
	if m.pass.stopped != nil {
		return append(m.warning(lang.Textf("Your keys now go nowhere: %v", m.pass.stopped)), keys)
	}
	return m.flow([]string{keys, "  " + field.Render(" "+lang.Textf("Your keys go to %s", m.pass.first.Name())+" ")})
}
