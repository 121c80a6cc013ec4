package core

import "time"

// Pane is a tmux pane and what is recorded on it.
type Pane struct {
	ID          string
	PID         int // the process that tmux started in it
	Dead        bool
	TTY         string
	Title       string
	Dir         string
	Session     string
	WindowID    string
	WindowIndex int
	Window      string
	// TabState is the window's stored roll-up, which goes stale when panes move.
	TabState string
	// Watched means that an attached, focused client shows the pane.
	Watched bool
	// Muted and Label are set by the person, and outlive the agent.
	Muted bool
	Label string
	Record
}

// respawned reports whether the record is about what ran in the pane before respawn-pane.
func (p Pane) respawned() bool { return p.Host != 0 && p.Host != p.PID }

// Record is what is known of a pane's agent. The zero Record is no agent.
type Record struct {
	Agent   string
	State   State
	Message string
	Since   int64 // Unix seconds
	Unseen  bool
	Private
}

// Held reports whether the pane's agent keeps it against one that is started beneath it or found beside it.
// A script that is idle does not: nothing says that it will ever report again.
func (r Record) Held() bool {
	return r.Owner.PID != 0 && r.State != None && (r.Native || r.State.Active())
}

// Private is the part of a Record that only our own programs read.
type Private struct {
	// Revision grows with each write, so that a slow writer cannot undo a fresh one.
	Revision int `json:",omitzero"`
	// Changed is when State last changed. It tells one alert from the next.
	Changed Moment `json:",omitzero"`
	// Began is when the latest turn began.
	Began Moment `json:",omitzero"`
	// Cause says what made that change, and Silence why it raised no alert.
	Cause   string `json:",omitzero"`
	Silence string `json:",omitzero"`
	// Host is the pane's process at the time; respawn-pane replaces it and keeps the options.
	Host int `json:",omitzero"`
	// Owner is the agent's process. When it is zero, Host stands in.
	Owner ProcessID `json:",omitzero"`
	// Native means that an adapter notices when a dialog closes, so a look need not clear it.
	Native bool `json:",omitzero"`
	// Titled means that the pane's title, or the agent's session file, has shown that it follows the state.
	Titled bool `json:",omitzero"`
	// HookActive means that a hook has said that this turn is running, and none that it has ended.
	HookActive bool `json:",omitzero"`
	// UntilSeen means that Blocked ends when the pane is watched.
	UntilSeen bool `json:",omitzero"`
	// Question means that Blocked stands for a turn that ended in a question.
	Question bool  `json:",omitzero"`
	Last     Claim `json:",omitzero"`
	Usage    Usage `json:",omitzero"`
}

// Claim is a state and its reason, as a report or an authority gives it.
type Claim struct {
	State   State  `json:",omitzero"`
	Message string `json:",omitzero"`
	// Quiet is for interrupts, denials and exits: no alert and no unseen mark.
	Quiet bool `json:",omitzero"`
	// Question is the last sentence of a finished turn, if it asks something.
	Question string `json:",omitzero"`
	// At is when the claim became true, or zero if nobody knows.
	At Moment `json:",omitzero"`
}

// Usage is an agent's model and how full its context is, or where to read that.
type Usage struct {
	Transcript string `json:",omitzero"`
	Model      string `json:",omitzero"`
	Used       int64  `json:",omitzero"`
	Window     int64  `json:",omitzero"`
}

// Moment is a wall-clock time in Unix microseconds.
type Moment int64

// At returns the Moment of t.
func At(t time.Time) Moment { return Moment(t.UnixMicro()) }

// Time returns the Moment as a time.
func (m Moment) Time() time.Time { return time.UnixMicro(int64(m)) }

// Within reports whether m lies less than d before now. A Moment in the future
// is not recent: the clock was set back, and waiting for it could take hours.
func (m Moment) Within(d time.Duration, now Moment) bool {
	return m <= now && int64(now-m) < d.Microseconds()
}
