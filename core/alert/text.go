package alert

import (
	"cmp"
	"fmt"
	"slices"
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
	Context  Kind = "context"
)

// Event is what a pane alerts for. Each has a sound, whose key under [sound] is this value.
type Event string

// The events.
const (
	Blocked  Event = "blocked"
	Failed   Event = "failed"
	Finished Event = "idle"
)

// Events lists them, the most urgent first.
var Events = []Event{Blocked, Failed, Finished}

// EventOf returns what a pane would alert for.
func EventOf(pane core.Pane) Event {
	switch {
	case pane.State == core.Blocked:
		return Blocked
	case pane.Outcome.IsFailure():
		return Failed
	}
	return Finished
}

// Alert is one message to the person. Its texts hold nothing that a terminal would obey.
type Alert struct {
	Kind Kind
	To   Audience
	// Panes are in the order of their Events.
	Panes []core.Pane
	// Sessions means that the server has several, so a window's name needs its session's.
	Sessions bool
}

// Event returns the most urgent one in the alert.
func (a Alert) Event() Event { return EventOf(a.Panes[0]) }

// WithoutAnswers returns the alert less each agent's task and answer.
func (a Alert) WithoutAnswers() Alert {
	a.Panes = slices.Clone(a.Panes)
	for i := range a.Panes {
		a.Panes[i].Answer, a.Panes[i].Conversation.Title, a.Panes[i].Conversation.Prompt = "", "", ""
	}
	return a
}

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
		fallback := "Its turn has ended."
		if a.Event() == Blocked {
			fallback = "It is waiting for an answer."
		}
		return clip(cmp.Or(a.says(a.Panes[0]), fallback), limit)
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
	} else if message := a.says(a.Panes[0]); message != "" {
		line += ": " + message
	}
	return clip(line, limit)
}

// StatusLine is Line for tmux, which drops a message of over 8 KB. Escaping can make it four times as long.
func (a Alert) StatusLine() string { return a.Line(1900) }

func (a Alert) counts() string {
	if a.Kind == Context {
		return fmt.Sprintf("%d agents have nearly filled their context", len(a.Panes))
	}
	counts := map[Event]int{}
	for _, pane := range a.Panes {
		counts[EventOf(pane)]++
	}
	var parts []string
	for _, event := range Events {
		count, noun := counts[event], ""
		verb := map[Event]string{Blocked: a.still() + "need you", Failed: "failed", Finished: "finished"}[event]
		switch {
		case count == 0:
			continue
		case len(parts) == 0 && count == 1:
			noun, verb = "agent ", strings.Replace(verb, "need", "needs", 1)
		case len(parts) == 0:
			noun = "agents "
		}
		parts = append(parts, fmt.Sprint(count, " ", noun, verb))
	}
	return strings.Join(parts, ", ")
}

// says returns what a pane asks, or else its task with the error or the start of the answer.
func (a Alert) says(pane core.Pane) string {
	const maxTask = 60
	message, task := core.SanitizeLine(pane.Message), core.SanitizeLine(pane.Conversation.Task())
	switch {
	case a.Kind == Context:
		return fmt.Sprintf("%d%% is in use.", 100*pane.Usage.Used/max(pane.Usage.Window, 1))
	case pane.State == core.Blocked:
		return message
	}
	text := cmp.Or(message, core.SanitizeLine(pane.Answer))
	if task != "" && text != "" {
		return clip(task, maxTask) + " → " + text
	}
	return task + text
}

func (a Alert) sentence(pane core.Pane) string {
	who := cmp.Or(name(pane.Agent), "An agent")
	if label := name(pane.Label); label != "" && pane.Agent != "" {
		who = name(pane.Name()) + " (" + who + ")"
	} else if label != "" {
		who = name(pane.Name())
	}
	what := "finished"
	switch {
	case a.Kind == Context:
		what = "has nearly filled its context"
	case pane.State == core.Blocked:
		what = a.still() + "needs you"
	case pane.Outcome == core.Limited:
		what = "is " + cmp.Or(pane.Limit(pane.Changed.Time()), "at its usage limit")
	case pane.Outcome.IsFailure():
		what = string(pane.Outcome)
	}
	if a.Kind != Context && pane.State == core.Idle && pane.AutoTurn() && pane.AutoState.Last {
		what += ", and auto-continue has stopped"
	}
	return fmt.Sprintf("%s in %s %s", who, a.place(pane), what)
}

func (a Alert) detail(pane core.Pane, room int) string {
	if message := a.says(pane); message != "" {
		return a.sentence(pane) + ": " + clip(message, room)
	}
	return a.sentence(pane)
}

// place is the window's index and the agent's name, or for an agent with a label the window's name.
func (a Alert) place(pane core.Pane) string {
	called := pane.Name()
	if pane.Label != "" {
		called = pane.Window
	}
	window := fmt.Sprintf("%d:%s", pane.WindowIndex, name(called))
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
