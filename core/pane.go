package core

import "time"

// Pane is a tmux pane and what is recorded on it.
type Pane struct {
	ID    string
	Index int // in its window
	PID   int // the process that tmux started in it
	Dead  bool
	TTY   string
	Title string
	Dir   string // empty for a remote agent
	// Path is what a tmux in the pane has relayed, if one has.
	Path        string
	Session     string
	WindowID    string
	WindowIndex int
	Window      string
	// AutoNamed means that the window's name is tmux's choice, not the person's.
	AutoNamed bool
	// TabState is the window's stored roll-up, which goes stale when panes move.
	TabState string
	// Watched means that an attached, focused client shows the pane.
	Watched bool
	// Auto means that the person has switched auto-continue on. It ends with the conversation.
	Auto      bool
	AutoOrder AutoOrder
	AutoState AutoState
	// Muted and Label are set by the person, and outlive the agent.
	Muted bool
	Label string
	// Hidden means that the person has put the agent aside, and that it has not changed since.
	Hidden bool
	// Alias is the name that Named has worked out, where the pane alone does not give it.
	Alias string
	Record
}

// respawned reports whether the record is about what ran in the pane before respawn-pane.
func (p Pane) respawned() bool { return p.PanePID != 0 && p.PanePID != p.PID }

// Record is what is known of a pane's agent. The zero Record is no agent.
type Record struct {
	Agent   string
	State   State
	Message string
	Since   int64 // Unix seconds
	Unseen  bool
	// Failure means that the mark of a failure shows: until the next turn, or until the person dismisses it.
	Failure bool
	Ending
	Private
}

// HasActiveOwner reports whether the pane's agent keeps it against one that is started beneath it or found beside it.
// A script that is idle does not: nothing says that it will ever report again.
func (r Record) HasActiveOwner() bool {
	return r.Owner.PID != 0 && r.State != None && (r.Source == FromAgent || r.State.Active())
}

// Private is the part of a Record that only our own programs read. An upgrade meets records in running servers, so its JSON names stay.
type Private struct {
	// Revision grows with each write, so that a slow writer cannot undo a fresh one.
	Revision int `json:",omitzero"`
	// Changed is when State last changed. It tells one alert from the next.
	Changed UnixMicro `json:",omitzero"`
	// Turn counts the turns that have begun.
	Turn int `json:",omitzero"`
	// Began is when the latest turn began.
	Began   UnixMicro     `json:",omitzero"`
	Cause   Cause         `json:",omitzero"`
	NoAlert NoAlertReason `json:"Silence,omitzero"`
	// PanePID is the pane's process at the time; respawn-pane replaces it and keeps the options.
	PanePID int `json:"Host,omitzero"`
	// Owner is the agent's process. When it is zero, PanePID stands in.
	Owner        ProcessID    `json:",omitzero"`
	Source       Source       `json:"Native,omitzero"`
	Origin       Origin       `json:",omitzero"`
	Conversation Conversation `json:",omitzero"`
	// Tracked means that the pane's title, or the agent's session file, has shown that it follows the state.
	Tracked bool `json:"Titled,omitzero"`
	// Headless marks a run with no screen of its own.
	Headless bool `json:",omitzero"`
	// Untested means that the state comes from an untested description, which gives way to any report.
	Untested bool `json:",omitzero"`
	// HookActive means that a hook has said that this turn is running, and none that it has ended.
	HookActive bool `json:",omitzero"`
	// StopAsked is when we pressed the keys that interrupt the latest turn, if we did.
	StopAsked UnixMicro `json:",omitzero"`
	// UntilSeen means that Blocked ends when the pane is watched.
	UntilSeen bool `json:",omitzero"`
	// Question means that Blocked stands for a turn that ended in a question.
	Question bool `json:",omitzero"`
	// Last is what the latest report said.
	Last  Claim `json:",omitzero"`
	Usage Usage `json:",omitzero"`
	// Alert and Alerted are those of the last Relay.
	Alert   Relayed `json:",omitzero"`
	Alerted int64   `json:",omitzero"`
}

// Origin is where a remote agent runs. The zero Origin is the machine of the tmux server.
type Origin struct {
	// Via is the program that carries its screen to the pane, such as ssh, and Host is where that leads.
	Via  string `json:",omitzero"`
	Host string `json:",omitzero"`
}

// Claim is a state and its reason, as a report or an authority gives it.
type Claim struct {
	State   State  `json:",omitzero"`
	Message string `json:",omitzero"`
	// Quiet is for interrupts, denials and exits: no alert and no unseen mark.
	Quiet bool `json:",omitzero"`
	// Question is the last sentence of a finished turn, if it asks something.
	Question string `json:",omitzero"`
	// Ending is for a claim of Idle. With no Outcome, that is Done, or for an agent's quiet one Interrupted.
	Ending
	// Unjudged means that an error or an interrupt would have looked the same. Ended then takes the place of Done.
	Unjudged bool `json:",omitzero"`
	// At is when the claim became true, or zero if nobody knows.
	At UnixMicro `json:",omitzero"`
}

// Usage is an agent's model and how full its context is, or where to read that.
type Usage struct {
	Transcript string `json:",omitzero"`
	Model      string `json:",omitzero"`
	Used       int64  `json:",omitzero"`
	Window     int64  `json:",omitzero"`
}

// NearlyFull reports whether 90% of the context window is in use.
func (u Usage) NearlyFull() bool { return u.Window > 0 && u.Used*10 >= u.Window*9 }

// sanitized returns the claim with texts that are safe to show.
func (c Claim) sanitized() Claim {
	c.Message, c.Question, c.Answer = SanitizeLine(c.Message), SanitizeLine(c.Question), SanitizeLine(c.Answer)
	return c
}

// UnixMicro is a wall-clock time in Unix microseconds.
type UnixMicro int64

// At returns the UnixMicro of t.
func At(t time.Time) UnixMicro { return UnixMicro(t.UnixMicro()) }

// Time returns the UnixMicro as a time.
func (m UnixMicro) Time() time.Time { return time.UnixMicro(int64(m)) }

// Within reports whether m lies less than d before now. A UnixMicro in the future
// is not recent: the clock was set back, and waiting for it could take hours.
func (m UnixMicro) Within(d time.Duration, now UnixMicro) bool {
	return m <= now && int64(now-m) < d.Microseconds()
}
