package alert

import (
	"cmp"
	"fmt"
	"strings"

	"tmux-agent-state/core"
)

// Kind is why an alert is sent.
type Kind string

// The kinds, as the JSON body names them.
const (
	Change   Kind = "change"
	Reminder Kind = "reminder"
	Summary  Kind = "summary"
	Test     Kind = "test"
)

// Alert is one message to the person. Its texts hold nothing that a terminal would obey.
type Alert struct {
	Kind Kind
	// Panes are the blocked ones, then those that finished.
	Panes []core.Pane
	// Sessions means that the server has several, so a window's name needs its session's.
	Sessions bool
}

// State returns the most urgent state in the alert.
func (a Alert) State() core.State { return a.Panes[0].State }

// Title says who needs the person: "claude in 1:api needs you", or "3 agents need you".
func (a Alert) Title() string {
	title := a.counts()
	if len(a.Panes) == 1 {
		title = a.sentence(a.Panes[0])
	}
	if a.Kind == Summary {
		return "Quiet is over: " + title
	}
	return title
}

// Body says what is asked, a line for each pane, in at most limit bytes. To leave no pane out,
// it first cuts the messages short, and then gives only the windows.
func (a Alert) Body(limit int) string {
	if len(a.Panes) == 1 {
		fallback := map[core.State]string{core.Blocked: "It is waiting for an answer.", core.Idle: "Its turn has ended."}
		return clip(cmp.Or(core.SanitizeLine(a.Panes[0].Message), fallback[a.State()]), limit)
	}
	for _, room := range []int{limit, 80, 30} {
		body := a.list("\n", func(pane core.Pane) string { return a.detail(pane, room) })
		if len(body) <= limit {
			return body
		}
	}
	return clip(a.list(", ", a.place), limit)
}

// Line is the whole alert on one line of at most limit bytes. The windows
// come before the details, since a screen may show only its start.
func (a Alert) Line(limit int) string {
	line := a.Title()
	if len(a.Panes) > 1 {
		line += " (" + a.list(", ", a.place) + ")"
		if details := ": " + a.list(" | ", func(pane core.Pane) string { return a.detail(pane, 80) }); len(line+details) <= limit {
			line += details
		}
	} else if message := core.SanitizeLine(a.Panes[0].Message); message != "" {
		line += ": " + message
	}
	return clip(line, limit)
}

// StatusLine is Line for tmux, which drops a message of over 8 KB. Escaping can make it four times as long.
func (a Alert) StatusLine() string { return a.Line(1900) }

func (a Alert) counts() string {
	blocked := 0
	for _, pane := range a.Panes {
		if pane.State == core.Blocked {
			blocked++
		}
	}
	finished := len(a.Panes) - blocked
	text := fmt.Sprintf("%d agents %sneed you", blocked, a.still())
	switch blocked {
	case 0:
		return fmt.Sprintf("%d agents finished", finished)
	case 1:
		text = "1 agent needs you"
	}
	if finished > 0 {
		text += fmt.Sprintf(", %d finished", finished)
	}
	return text
}

func (a Alert) sentence(pane core.Pane) string {
	who := cmp.Or(name(pane.Agent), "An agent")
	if label := name(pane.Label); label != "" && pane.Agent != "" {
		who = label + " (" + who + ")"
	} else if label != "" {
		who = label
	}
	if pane.State == core.Blocked {
		return fmt.Sprintf("%s in %s %sneeds you", who, a.place(pane), a.still())
	}
	return fmt.Sprintf("%s in %s finished", who, a.place(pane))
}

func (a Alert) detail(pane core.Pane, room int) string {
	if message := core.SanitizeLine(pane.Message); message != "" {
		return a.sentence(pane) + ": " + clip(message, room)
	}
	return a.sentence(pane)
}

// place names a window as tmux's own status line does.
func (a Alert) place(pane core.Pane) string {
	window := fmt.Sprintf("%d:%s", pane.WindowIndex, name(pane.Window))
	if a.Sessions {
		return "[" + name(pane.Session) + "] " + window
	}
	return window
}

func (a Alert) still() string {
	if a.Kind == Reminder {
		return "still "
	}
	return ""
}

func (a Alert) list(separator string, describe func(core.Pane) string) string {
	parts := make([]string, len(a.Panes))
	for i, pane := range a.Panes {
		parts[i] = describe(pane)
	}
	return strings.Join(parts, separator)
}

func name(text string) string {
	const maxName = 60
	return clip(core.SanitizeLine(text), maxName)
}

// clip cuts text to at most limit bytes, between two characters.
func clip(text string, limit int) string {
	const ellipsis = "…"
	if len(text) <= limit {
		return text
	}
	return strings.ToValidUTF8(text[:limit-len(ellipsis)], "") + ellipsis
}
