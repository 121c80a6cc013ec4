package alert

import (
	"cmp"
	"fmt"
	"strings"

	"tmux-agent-state/core"
	"tmux-agent-state/core/plumbing/lang"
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
	Usage    Kind = "usage"
	Stalled  Kind = "stalled"
)

// IsWarning reports whether the alert is about something other than a pane's state.
func (k Kind) IsWarning() bool { return k == Context || k == Usage || k == Stalled }

// Sounds is false for a warning that comes while all still goes well.
func (k Kind) Sounds() bool { return k != Context && k != Usage }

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
	case pane.State() == core.Blocked:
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
	// Window is what an alert of the kind Usage is about, and At when that was due. Its one pane draws on the plan.
	Window core.PlanWindow `json:",omitzero"`
	At     core.UnixMicro  `json:",omitzero"`
	// Sessions means that the server has several, so a window's name needs its session's.
	Sessions bool
	// Lang is the language of its texts.
	Lang lang.Language `json:"-"`
}

// Event returns the most urgent one in the alert.
func (a Alert) Event() Event {
	if a.Kind == Stalled {
		return Failed
	}
	return EventOf(a.Panes[0])
}

// Title says who needs the person: "claude in 1:api needs you", or "3 agents need you".
func (a Alert) Title() string {
	if a.Kind == Usage {
		return a.usageTitle()
	}
	title := a.counts()
	if len(a.Panes) == 1 {
		title = a.sentence(a.Panes[0])
	}
	if a.Kind == Summary {
		return a.Lang.Textf("Quiet is over: %s", title)
	}
	return title
}

// Body says what is asked, a line for each pane, in at most limit bytes. To leave no pane out,
// it first cuts the messages short, and then gives only the windows.
func (a Alert) Body(limit int) string {
	if len(a.Panes) == 1 {
		fallback := a.Lang.Text("Its turn has ended.")
		if a.Event() == Blocked {
			fallback = a.Lang.Text("It is waiting for an answer.")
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

// Listing has a line for each pane, whatever its state, in at most limit bytes.
func (a Alert) Listing(limit int) string {
	return clip(a.list("\n", func(pane core.Pane) string {
		place := a.place(pane)
		if pane.Label != "" && !pane.Outside() {
			place += " " + name(pane.Label)
		}
		line := fmt.Sprintf("%s: %s (%s)", a.Lang.Text(string(pane.Mark())), place, name(pane.Agent))
		return strings.TrimSpace(line + " " + clip(a.says(pane), 80))
	}), limit)
}

// StatusLine is Line for tmux, which drops a message of over 8 KB. Escaping can make it four times as long.
func (a Alert) StatusLine() string { return a.Line(1900) }

func (a Alert) counts() string {
	if a.Kind == Context {
		return a.Lang.Textf("%d agents have nearly filled their context", len(a.Panes))
	}
	if a.Kind == Stalled {
		return a.Lang.Textf("%d agents may be stuck", len(a.Panes))
	}
	counts := map[Event]int{}
	for _, pane := range a.Panes {
		counts[EventOf(pane)]++
	}
	var parts []string
	for _, event := range Events {
		switch count := counts[event]; {
		case count == 0:
		case event == Blocked && a.Kind == Reminder:
			parts = append(parts, a.Lang.Count(count, "%d agent still needs you", "%d agents still need you"))
		case event == Blocked:
			parts = append(parts, a.Lang.Count(count, "%d agent needs you", "%d agents need you"))
		case event == Failed && len(parts) == 0:
			parts = append(parts, a.Lang.Count(count, "%d agent failed", "%d agents failed"))
		case event == Failed:
			parts = append(parts, a.Lang.Textf("%d failed", count))
		case len(parts) == 0:
			parts = append(parts, a.Lang.Count(count, "%d agent finished", "%d agents finished"))
		default:
			parts = append(parts, a.Lang.Textf("%d finished", count))
		}
	}
	return strings.Join(parts, a.Lang.Text(", "))
}

// says returns what a pane asks, or else its task with the error or the start of the answer.
func (a Alert) says(pane core.Pane) string {
	const maxTask = 60
	message, task := core.SanitizeLine(pane.Message), core.SanitizeLine(pane.Conversation.Task())
	switch {
	case a.Kind == Context:
		return a.Lang.Textf("%d%% is in use.", 100*pane.Usage.Used/max(pane.Usage.Window, 1))
	case a.Kind == Usage:
		return a.usageBody()
	case a.Kind == Stalled:
		return a.Lang.Text("Its files and its screen have stopped changing.")
	case pane.State() == core.Blocked:
		return message
	}
	text := cmp.Or(message, core.SanitizeLine(pane.Answer))
	if task != "" && text != "" {
		return clip(task, maxTask) + " → " + text
	}
	return task + text
}

func (a Alert) sentence(pane core.Pane) string {
	who := cmp.Or(name(pane.Agent), a.Lang.Text("An agent"))
	if label := name(pane.Label); label != "" && pane.Agent != "" {
		who = name(pane.Name()) + " (" + who + ")"
	} else if label != "" {
		who = name(pane.Name())
	}
	what := a.Lang.Text("finished")
	switch {
	case a.Kind == Context:
		what = a.Lang.Text("has nearly filled its context")
	case a.Kind == Stalled:
		what = a.Lang.Text("may be stuck")
	case pane.State() == core.Blocked && a.Kind == Reminder:
		what = a.Lang.Text("still needs you")
	case pane.State() == core.Blocked:
		what = a.Lang.Text("needs you")
	case pane.Outcome == core.Limited:
		what = a.Lang.Textf("is %s", cmp.Or(pane.Limit(a.Lang.Textf, pane.Changed.Time()), a.Lang.Text("at its usage limit")))
	case pane.Outcome.IsFailure():
		what = a.Lang.Text(string(pane.Outcome))
	}
	switch {
	case a.Kind.IsWarning():
	case pane.AutoAsked():
		what += a.Lang.Text(" with a question, and auto-continue waits for your answer")
	case pane.State() == core.Idle && pane.AutoTurn() && pane.AutoState.Last:
		what += a.Lang.Text(", and auto-continue has stopped")
	}
	return a.Lang.Textf("%s in %s %s", who, a.place(pane), what)
}

func (a Alert) detail(pane core.Pane, room int) string {
	if message := a.says(pane); message != "" {
		return a.sentence(pane) + ": " + clip(message, room)
	}
	return a.sentence(pane)
}

// place is the window's index and the agent's name, or for an agent with a label the window's name.
func (a Alert) place(pane core.Pane) string {
	if pane.Outside() {
		return a.Lang.Textf("background session %s", name(pane.Name()))
	}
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
