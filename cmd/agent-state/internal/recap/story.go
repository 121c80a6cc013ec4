package recap

import (
	"cmp"
	"slices"
	"time"

	"tmux-agent-state/core"
)

// The kinds of event that are no core.Outcome.
const (
	dialog     = "dialog"
	ended      = "ended"      // a turn, and the history does not say how
	left       = "left"       // the agent, in mid-turn
	unfinished = "unfinished" // a turn, whose end is not in the history
)

// event is something that a digest tells of.
type event struct {
	// At is when it happened, in Unix seconds.
	At int64 `json:"at"`
	// Kind is "done", "interrupted", "failed", "limited", "crashed", "dialog", "ended", "left" or "unfinished".
	Kind string `json:"kind"`
	// Message is what was asked, or the error.
	Message string `json:"message"`
	// Answer is the start of the answer.
	Answer string `json:"answer"`
	// ResetsAt is when a usage limit ends, in Unix seconds.
	ResetsAt int64 `json:"resets_at"`
	// Waited is the length of the wait that it began. It is null if the agent did not wait, or if the wait's end is unknown.
	Waited *int64 `json:"waited_seconds"`
}

// story is what one agent did in one conversation.
type story struct {
	// Name is the agent's name.
	Name string `json:"name"`
	// Agent is the kind of agent, such as claude.
	Agent string `json:"agent"`
	// Dir is the pane's directory.
	Dir string `json:"directory"`
	// Session is the agent's own id for the conversation.
	Session string `json:"session_id"`
	// Task is what the conversation is about, as one line.
	Task string `json:"task"`
	// Answer is the start of the last turn's answer.
	Answer string `json:"answer"`
	// State is the last that is known: "blocked", "working", "idle", "unseen" or "gone".
	State core.Status `json:"state"`
	// Pane is empty unless the agent is in this server now: another server gives the same ids to other panes.
	Pane string `json:"pane"`
	// Waiting says whether it is blocked or unseen in this server now.
	Waiting bool `json:"waiting"`
	// Failure is the event of its latest failure, or null.
	Failure *event `json:"failure"`
	// WentOn says whether it has worked since that failure.
	WentOn bool `json:"went_on"`
	// Worked is how long it worked in the period.
	Worked int64 `json:"worked_seconds"`
	// Turns is how many turns ended in the period.
	Turns int `json:"turns"`
	// Dialogs is how often it became blocked in the period.
	Dialogs int `json:"dialogs"`
	// Events are all those of the period, oldest first.
	Events []event `json:"events"`

	stretches []stretch
}

func (s *story) last() stretch { return s.stretches[len(s.stretches)-1] }

// rank puts failures first, then the agents of this server as list has them.
func (s *story) rank() int {
	switch {
	case s.Failure != nil && !s.WentOn:
		return -1
	case s.Pane == "":
		return len(core.Statuses)
	}
	return slices.Index(core.Statuses, s.State)
}

// goesOnWith reports whether the pane's next stretch is of the same agent and conversation.
func (s *story) goesOnWith(next stretch) bool {
	last := s.last()
	if next.Was == core.StatusGone { // it was suspended, or else this is a newcomer, perhaps in a new server with the same pid
		return last.State == core.StatusGone && next.Agent == last.Agent && next.Dir == last.Dir && next.Session == s.Session
	}
	// A turn stays in one story, even if the id changes in the middle of it.
	return next.Agent == last.Agent && (active(next.Was) || next.Session == s.Session || next.Session == "" || s.Session == "")
}

func active(status core.Status) bool {
	return status == core.StatusWorking || status == core.StatusBlocked
}

// stories returns those with something to tell, the most pressing first.
func (p Past) stories() []*story {
	stories := []*story{}
	for _, s := range joinResumed(split(p.stretches())) {
		if p.fill(s) {
			stories = append(stories, s)
		}
	}
	slices.SortStableFunc(stories, func(a, b *story) int { return cmp.Or(a.rank()-b.rank(), cmp.Compare(a.last().At, b.last().At)) })
	return stories
}

// split gives each stretch to a story.
func split(stretches []stretch) (stories []*story) {
	current := map[paneKey]*story{}
	for _, next := range stretches {
		s := current[next.key()]
		if s == nil || !s.goesOnWith(next) {
			if s != nil && next.Was != core.StatusGone {
				s.State = core.StatusGone // another has taken its place
			}
			s = &story{Agent: next.Agent, Events: []event{}}
			current[next.key()], stories = s, append(stories, s)
		}
		s.stretches, s.State, s.Session = append(s.stretches, next), next.State, cmp.Or(next.Session, s.Session)
	}
	return stories
}

// joinResumed makes one story of a conversation that was taken up again, in whatever pane or server.
func joinResumed(stories []*story) (joined []*story) {
	earlier := map[[2]string]*story{}
	for _, s := range stories {
		key := [2]string{s.Agent, s.Session}
		first := earlier[key]
		if first != nil && s.Session != "" && !first.last().open && first.last().order < s.stretches[0].order {
			first.stretches, first.State = append(first.stretches, s.stretches...), s.State
			continue
		}
		earlier[key], joined = s, append(joined, s)
	}
	return joined
}

// fill works out a story from its stretches, and reports whether there is anything to tell.
func (p Past) fill(told *story) bool {
	last := told.last()
	var worked time.Duration
	var before stretch
	for _, s := range told.stretches {
		told.Name, told.Dir, told.Task = s.Name, cmp.Or(told.Dir, s.Dir), cmp.Or(s.Task, told.Task)
		if s.State == core.StatusWorking {
			worked += p.length(s)
		}
		if s.State == core.StatusWorking || s.Outcome != "" {
			told.WentOn, told.Answer = told.Failure != nil, s.Answer
		}
		e := p.eventOf(s, before)
		before = s
		if core.Outcome(e.Kind).IsFailure() && (p.covers(s) || last.marked) {
			told.Failure, told.WentOn = &e, false
		}
		if e.Kind == "" || !p.covers(s) {
			continue
		}
		told.Events = append(told.Events, e)
		switch e.Kind {
		case dialog:
			told.Dialogs++
		case left, unfinished:
		default:
			told.Turns++
		}
	}
	told.Worked = seconds(worked)
	if last.open {
		told.Pane, told.Waiting = last.Pane, last.State.Waits()
	}
	return len(told.Events) > 0 || worked > 0 || told.Failure != nil
}

// eventOf returns what began a stretch. Its Kind is empty if that is not worth telling.
func (p Past) eventOf(s, before stretch) event {
	e := event{At: s.At / 1000, Message: s.Message, Answer: s.Answer, ResetsAt: s.ResetsAt}
	// A turn that ends in a question is blocked, and has had its outcome.
	inTurn := active(s.Was) && before.Outcome == ""
	switch {
	case s.State == core.StatusIdle && s.At < p.From.UnixMilli() && !s.Outcome.IsFailure():
	case s.Outcome != "":
		e.Kind = string(s.Outcome)
	case s.State == core.StatusWorking && s.lost:
		e.Kind = unfinished
	case s.State == core.StatusBlocked:
		e.Kind = dialog
	case s.State == core.StatusUnseen && s.Was != core.StatusIdle || s.State == core.StatusIdle && inTurn: // from idle, the person marked it
		e.Kind = ended
	case s.State == core.StatusGone && inTurn:
		e.Kind = left
	}
	if s.State.Waits() && !s.open && !s.lost && s.end >= s.At {
		waited := (s.end - s.At) / 1000
		e.Waited = &waited
	}
	return e
}
