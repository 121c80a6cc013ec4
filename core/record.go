package core

// Record is what is known of a pane's agent. The zero Record is no agent. Only core/decide/state changes its Phase.
type Record struct {
	Agent   string
	Phase   Phase
	Message string
	Since   int64 // Unix seconds
	Unseen  bool
	// Dismissed means that the person has taken the mark of this turn's failure away.
	Dismissed bool
	Ending
	Private
}

// Private is the part of a Record that only our own programs read.
type Private struct {
	// Revision grows with each write, so that a slow writer cannot undo a fresh one.
	Revision int `json:",omitzero"`
	// Changed is when the state last changed. It tells one alert from the next.
	Changed UnixMicro     `json:",omitzero"`
	Cause   Cause         `json:",omitzero"`
	NoAlert NoAlertReason `json:",omitzero"`

	// Owner is the agent's process, and the identity of its launch. When it is zero, PanePID stands in.
	Owner ProcessID `json:",omitzero"`
	// PanePID is the pane's process at the time; respawn-pane replaces it and keeps the options.
	PanePID      int          `json:",omitzero"`
	Conversation Conversation `json:",omitzero"`
	// Turn counts the turns that have begun, and Began is when the latest did.
	Turn  int       `json:",omitzero"`
	Began UnixMicro `json:",omitzero"`
	// Dialog is the one that is open, and DialogSum the Sum of what the screen showed of it, once that has been read.
	Dialog    DialogID `json:",omitzero"`
	DialogSum uint64   `json:",omitzero"`

	Reporter Reporter `json:",omitzero"`
	Origin   Origin   `json:",omitzero"`
	// Tracked means that a source has been seen to follow the state.
	Tracked bool `json:",omitzero"`
	// Headless marks a run with no screen of its own.
	Headless bool `json:",omitzero"`
	// Untested means that the state comes from an untested description, which gives way to any report.
	Untested bool `json:",omitzero"`

	// Report is what the latest report said. The end of its turn leaves only its time.
	Report Claim `json:",omitzero"`
	// Was is for PhaseSuspended.
	Was Was `json:",omitzero"`
	// StopAsked is when we pressed the keys that interrupt the latest turn, if we did.
	StopAsked UnixMicro `json:",omitzero"`
	// UntilSeen means that Blocked ends when the pane is watched.
	UntilSeen bool  `json:",omitzero"`
	Usage     Usage `json:",omitzero"`
	// RelayedAlert and RelayedAt are the Alert and the Alerted of the last Relay.
	RelayedAlert Relayed `json:",omitzero"`
	RelayedAt    int64   `json:",omitzero"`
}

// Was is how a suspended agent stood when it was stopped.
type Was struct {
	Phase   Phase  `json:",omitzero"`
	Message string `json:",omitzero"`
	Unseen  bool   `json:",omitzero"`
}

// Origin is where a remote agent runs. The zero Origin is the machine of the tmux server.
type Origin struct {
	// Via is the program that carries its screen to the pane, such as ssh, and Host is where that leads.
	Via  string `json:",omitzero"`
	Host string `json:",omitzero"`
}

// HasActiveOwner reports whether the pane's agent keeps it against one that is started beneath it or found beside it.
// A script that is idle does not: nothing says that it will ever report again.
func (r Record) HasActiveOwner() bool {
	return r.Owner.PID != 0 && r.State() != None && (r.Reporter == FromAgent || r.State().Active())
}

// Reported reports whether any hook, plugin or script has reported for the pane's agent.
func (r Record) Reported() bool { return r.Report.At != 0 }

// HookActive reports whether a hook has said that this turn is running, and nothing that it has ended.
func (r Record) HookActive() bool { return r.Report.State.Active() }

// TurnUnreported reports whether a source has told of the latest turn, and no hook or plugin has said anything since it began.
func (r Record) TurnUnreported() bool { return r.Began > r.Report.At && !r.HookActive() }

// EndReported reports whether a hook has told of an end that is not shown yet.
func (r Record) EndReported() bool {
	return r.Reporter == FromAgent && r.Phase.InTurn() && r.Report.State == Idle && r.Report.At > r.Changed
}
