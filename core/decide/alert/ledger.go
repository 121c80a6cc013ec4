package alert

import (
	"hash/fnv"

	"tmux-agent-state/core"
)

// Ledger is what the policy remembers from one decision to the next. The panes'
// records are the queue, and the Ledger says how far each has been dealt with.
type Ledger struct {
	// Sent is the start of the pause between two alerts.
	Sent core.UnixMicro `json:",omitzero"`
	// Quiet means that quiet was on, and Summary that it has ended and the next alert says so.
	Quiet   bool             `json:",omitzero"`
	Summary bool             `json:",omitzero"`
	Panes   map[string]Entry `json:",omitempty"`
	// Plans holds the end of the period that the person has been warned of, by the checksum of a window's Key.
	Plans map[uint64]int64 `json:",omitempty"`
}

// String returns the Ledger in base64, which every tmux prints back unchanged. An empty Ledger is "".
func (l Ledger) String() string {
	if l.Sent == 0 && !l.Quiet && !l.Summary && len(l.Panes)+len(l.Plans) == 0 {
		return ""
	}
	return core.Pack(l)
}

// ParseLedger is the inverse of String. Any other text is an empty Ledger.
func ParseLedger(text string) Ledger { return core.Unpack[Ledger](text) }

// Entry is about the last change of one pane that was due an alert.
type Entry struct {
	Changed core.UnixMicro `json:",omitzero"`
	Status  Status         `json:",omitzero"`
	// Contradicted is since when the agent's authority has disagreed.
	Contradicted core.UnixMicro `json:",omitzero"`
	// Reminded is when the last of so many Reminders fell due, or at first when the alert was sent.
	Reminded  core.UnixMicro `json:",omitzero"`
	Reminders int            `json:",omitzero"`
	// Blocked, Failed and Finished are when the pane last raised each kind of alert, for whichever change.
	Blocked  core.UnixMicro `json:",omitzero"`
	Failed   core.UnixMicro `json:",omitzero"`
	Finished core.UnixMicro `json:",omitzero"`
	// Pushed is the last change that every remote channel has had, and PushedAt when they alone last got one.
	Pushed   core.UnixMicro `json:",omitzero"`
	PushedAt core.UnixMicro `json:",omitzero"`
	// Relayed is the last alert of a tmux in the pane that has been dealt with.
	Relayed int64 `json:",omitzero"`
	// Full means that the person has been told of a full context.
	Full bool `json:",omitzero"`
	// Stalled is the Sum of the last Stall that has been dealt with.
	Stalled uint64 `json:",omitzero"`
}

func (e *Entry) lastAlert(event Event) *core.UnixMicro {
	return map[Event]*core.UnixMicro{Blocked: &e.Blocked, Failed: &e.Failed, Finished: &e.Finished}[event]
}

// reopen starts on a change, and keeps only what outlasts one.
func (e Entry) reopen(changed core.UnixMicro) Entry {
	e.Changed, e.Status, e.Contradicted, e.Reminded, e.Reminders = changed, settling, 0, 0, 0
	return e
}

// Status is what has become of an alert so far.
type Status string

// An alert with one of these statuses is still to come.
const (
	settling     Status = "settling"
	quieted      Status = "quieted"
	cooling      Status = "cooling"
	merging      Status = "merging"
	contradicted Status = "contradicted"
)

// These are final.
const (
	sent      Status = "sent"
	movedOn   Status = "moved on"
	watched   Status = "watched"
	muted     Status = "muted"
	short     Status = "short"
	continued Status = "continued"
	overruled Status = "overruled"
)

func (f Status) pending() bool {
	return f == settling || f == quieted || f == cooling || f == merging || f == contradicted
}

var sentences = map[Status]string{
	settling:     "The alert is waiting a moment, to see that the state holds.",
	quieted:      "The alert is held until quiet ends.",
	cooling:      "The alert is held by the cooldown, because this pane has just raised one like it.",
	merging:      "The alert is held for a moment, to go out together with any others.",
	contradicted: "The alert is held, because the agent itself shows another state.",
	sent:         "The alert was sent.",
	movedOn:      "The alert was dropped, because the state moved on first.",
	watched:      "The alert was dropped, because the pane was looked at first.",
	muted:        "The alert was dropped, because the pane is muted.",
	continued:    "There was no alert, because auto-continue began the turn and will go on.",
	short:        "The alert was dropped, because the turn was shorter than min_turn.",
	overruled:    "The alert was dropped, because the agent itself kept showing another state.",
}

// checksum keeps the Ledger short, and free of paths and of what agents show.
func checksum(text string) uint64 {
	sum := fnv.New64a()
	sum.Write([]byte(text))
	return sum.Sum64()
}
