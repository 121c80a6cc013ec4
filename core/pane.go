package core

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
	// Held is how Named last named the agent.
	Held HeldName
	// Number is a small one that the agent keeps while it lives. It is 0 until the heartbeat has given one.
	Number int
	Record
}

// Respawned reports whether the record is about what ran in the pane before respawn-pane.
func (p Pane) Respawned() bool { return p.PanePID != 0 && p.PanePID != p.PID }
