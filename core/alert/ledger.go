package alert

import (
	"encoding/base64"
	"encoding/json"

	"tmux-agent-state/core"
)

// Ledger is what the policy remembers from one decision to the next. The panes'
// records are the queue, and the Ledger says how far each has been dealt with.
type Ledger struct {
	// Sent is the start of the pause between two alerts.
	Sent core.Moment `json:",omitzero"`
	// Quiet means that quiet was on, and Summary that it has ended and the next alert says so.
	Quiet   bool             `json:",omitzero"`
	Summary bool             `json:",omitzero"`
	Panes   map[string]Entry `json:",omitempty"`
}

// String returns the Ledger in base64, which every tmux prints back unchanged. An empty Ledger is "".
func (l Ledger) String() string {
	text, _ := json.Marshal(l)
	if string(text) == "{}" {
		return ""
	}
	return base64.RawURLEncoding.EncodeToString(text)
}

// ParseLedger is the inverse of String. Any other text is an empty Ledger.
func ParseLedger(text string) Ledger {
	var ledger Ledger
	if data, err := base64.RawURLEncoding.DecodeString(text); err != nil || json.Unmarshal(data, &ledger) != nil {
		return Ledger{}
	}
	return ledger
}

// Entry is about the last change of one pane that was due an alert.
type Entry struct {
	Changed core.Moment `json:",omitzero"`
	Fate    Fate        `json:",omitzero"`
	// Doubted is since when the agent's authority has disagreed.
	Doubted core.Moment `json:",omitzero"`
	// Reminded is when the last of so many Reminders fell due, or at first when the alert was sent.
	Reminded  core.Moment `json:",omitzero"`
	Reminders int         `json:",omitzero"`
	// Blocked and Finished are when the pane last raised each kind of alert, for whichever change.
	Blocked  core.Moment `json:",omitzero"`
	Finished core.Moment `json:",omitzero"`
}

func (e *Entry) lastAlert(state core.State) *core.Moment {
	if state == core.Blocked {
		return &e.Blocked
	}
	return &e.Finished
}

// reopen starts on a change, and keeps only what the cooldown needs.
func (e Entry) reopen(changed core.Moment) Entry {
	return Entry{Changed: changed, Fate: settling, Blocked: e.Blocked, Finished: e.Finished}
}

// Fate is what has become of an alert so far.
type Fate string

// An alert with one of these fates is still to come.
const (
	settling Fate = "settling"
	quieted  Fate = "quieted"
	cooling  Fate = "cooling"
	merging  Fate = "merging"
	doubted  Fate = "doubted"
)

// These are final.
const (
	sent      Fate = "sent"
	movedOn   Fate = "moved on"
	watched   Fate = "watched"
	muted     Fate = "muted"
	short     Fate = "short"
	overruled Fate = "overruled"
)

func (f Fate) pending() bool {
	return f == settling || f == quieted || f == cooling || f == merging || f == doubted
}

var sentences = map[Fate]string{
	settling:  "The alert is waiting a moment, to see that the state holds.",
	quieted:   "The alert is held until quiet ends.",
	cooling:   "The alert is held by the cooldown, because this pane has just raised one like it.",
	merging:   "The alert is held for a moment, to go out together with any others.",
	doubted:   "The alert is held, because the agent itself shows another state.",
	sent:      "The alert was sent.",
	movedOn:   "The alert was dropped, because the state moved on first.",
	watched:   "The alert was dropped, because the pane was looked at first.",
	muted:     "The alert was dropped, because the pane is muted.",
	short:     "The alert was dropped, because the turn was shorter than min_turn.",
	overruled: "The alert was dropped, because the agent itself kept showing another state.",
}
