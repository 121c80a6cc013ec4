package core

import (
	"cmp"
	"slices"
)

// Status is a state as a person meets it: a finish that nobody has seen stands apart from idle.
type Status string

// The statuses. A suspended agent is Gone too.
const (
	StatusBlocked Status = "blocked"
	StatusUnseen  Status = "unseen"
	StatusWorking Status = "working"
	StatusIdle    Status = "idle"
	StatusGone    Status = "gone"
	// StatusFailed is only ever a Mark.
	StatusFailed Status = "failed"
)

// Statuses are those of a running agent, the most pressing first.
var Statuses = []Status{StatusBlocked, StatusUnseen, StatusWorking, StatusIdle}

// Marks are the values of Mark, in the order in which agents are listed and jumped to.
var Marks = []Status{StatusBlocked, StatusFailed, StatusUnseen, StatusWorking, StatusIdle}

// Waits reports whether the agent waits for the person.
func (s Status) Waits() bool { return s == StatusBlocked || s == StatusFailed || s == StatusUnseen }

// Status returns how the agent stands.
func (r Record) Status() Status {
	switch {
	case r.State() == None:
		return StatusGone
	case r.State() == Idle && r.Unseen:
		return StatusUnseen
	}
	return Status(r.State().String())
}

// Mark is Status with a failure set apart. The history and the counts in JSON go by Status.
func (r Record) Mark() Status {
	if r.Failure() {
		return StatusFailed
	}
	return r.Status()
}

// ListedState returns the state as JSON has it, where an agent that has crashed is idle.
func (r Record) ListedState() State {
	if r.Crashed() {
		return Idle
	}
	return r.State()
}

// ListedStatus is Status as JSON has it.
func (r Record) ListedStatus() Status {
	r.Phase = PhaseOf(r.ListedState())
	return r.Status()
}

// TurnFields are the fields about an agent's turn that the JSON of list and of alerts share. They are a promise.
type TurnFields struct {
	// Outcome is how the last turn ended: "done", "failed", "limited", "interrupted" or "crashed", or "ended" if the agent does
	// not show which. It is empty during a turn.
	Outcome Outcome `json:"outcome"`
	// ResetsAt is when a usage limit ends, in Unix seconds.
	ResetsAt int64 `json:"resets_at"`
	// Task is what the conversation is about, as one line.
	Task string `json:"task"`
	// Answer is the start of the last answer, as one line.
	Answer string `json:"answer"`
	// SessionID is the agent's own id for the conversation.
	SessionID string `json:"session_id"`
	// Turn is how many turns have begun.
	Turn int `json:"turn"`
	// Host is where a remote agent runs. It is empty for an agent on this machine.
	Host string `json:"host"`
	// Auto says whether auto-continue is on.
	Auto bool `json:"auto"`
	// Dialog is the id of the open dialog, for reply --dialog, or empty.
	Dialog string `json:"dialog"`
}

// TurnFields returns them for the pane.
func (p Pane) TurnFields() TurnFields {
	return TurnFields{
		Outcome: p.Outcome, ResetsAt: p.ResetsAt, Task: SanitizeLine(p.Conversation.Task()), Answer: SanitizeLine(p.Answer),
		SessionID: SanitizeLine(p.Conversation.ID), Turn: p.Turn, Host: SanitizeLine(p.Origin.Host), Auto: p.Auto,
		Dialog: p.OpenDialog().String(),
	}
}

func (p Pane) listed() bool { return p.State() != None && !p.Dead || p.Crashed() }

// Ranked returns the panes that have an agent, by status and then the longest in it first.
func Ranked(panes []Pane) []Pane {
	ranked := slices.DeleteFunc(slices.Clone(panes), func(pane Pane) bool { return !pane.listed() })
	slices.SortStableFunc(ranked, func(a, b Pane) int {
		return cmp.Or(slices.Index(Marks, a.Mark())-slices.Index(Marks, b.Mark()),
			cmp.Compare(a.Since, b.Since), cmp.Compare(a.Changed, b.Changed))
	})
	return ranked
}

// Summary is a server's marked agents in a few numbers.
type Summary struct {
	Blocked, Failed, Unseen, Working int
	// First is the name of the first agent that waits and is not hidden, if one does, and Since is when it began to.
	First string
	Since int64
}

// Summarize counts each agent under its status.
func Summarize(panes []Pane) Summary {
	ranked, counts := Ranked(panes), map[Status]int{}
	for _, pane := range ranked {
		counts[pane.Mark()]++
	}
	summary := Summary{Blocked: counts[StatusBlocked], Failed: counts[StatusFailed], Unseen: counts[StatusUnseen], Working: counts[StatusWorking]}
	if i := slices.IndexFunc(ranked, func(pane Pane) bool { return pane.Mark().Waits() && !pane.Hidden }); i >= 0 {
		summary.First, summary.Since = ranked[i].Name(), ranked[i].Since
	}
	return summary
}
