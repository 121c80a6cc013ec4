package core

import "strings"

// Background is a live session that its agent runs with no pane.
type Background struct {
	// ID is the agent's short name for it.
	ID        string
	Process   ProcessID
	Name, Dir string
	// Spare marks a worker that was started in advance, and is no session yet.
	Spare bool
	// Attached means that some terminal may have it open. Held means that a known process stands for it, wherever that runs.
	Attached, Held bool
	// Attach returns the command that opens it in a terminal.
	Attach func() []string
}

// Pane returns a pane that tmux does not have, so that the rules for states, lists and alerts serve the session too.
// Its name may be made of a prompt, and so counts as a window's name that the person has not chosen.
func (b Background) Pane(agent string) Pane {
	return Pane{ID: agent + ":" + b.ID, PID: b.Process.PID, Dir: b.Dir, Window: b.Name, Alias: b.Name, AutoNamed: true}
}

// Outside reports whether the pane only stands for a Background session.
func (p Pane) Outside() bool { return strings.Contains(p.ID, ":") }

// AgentFolder is one folder of one agent's files.
type AgentFolder struct{ Agent, Path string }

// OutsideNews is what a hook or a command tells a heartbeat of Background sessions.
type OutsideNews struct {
	Folder AgentFolder
	// Report is a hook's, and names its session by the owner's pid.
	Report *Report `json:",omitzero"`
	// Silent goes with a Report, and says that another tmux server alerts for that session.
	Silent bool `json:",omitzero"`
}
