package core

import (
	"slices"
	"strings"
)

// Getenv reads a variable from some process's environment.
type Getenv func(name string) string

// Agent is all that is known of one kind of agent. A described one has Runs, Folder and Hook; any other function may be nil.
type Agent struct {
	Name string
	// Own marks the user's own description, and Untested a shipped one that has never met the real agent.
	Own, Untested bool
	// Tried is the version of the real agent that a shipped description was last tried with.
	Tried string
	// Runs reports whether a process is this agent.
	Runs func(Process) bool
	// Folder returns the folder of the agent's own settings and files.
	Folder func(Getenv) string
	// Hook turns one call of the agent's hook into a report.
	Hook func(Call) (Report, bool)
	// Stream returns a reader of the agent's events, given in order. It answers with the state so far.
	Stream func(Process) func(event string) (Report, bool)
	// Sources are where a running agent shows what it does, the most trusted first. StandIns come before them, while its reports are silent.
	Sources, StandIns Opener
	// Outside returns the sessions in one of its Folders that run with no pane. Sources tell their state.
	Outside func(folder string) []Background
	// Hookless means that those tell its state with no hook or plugin.
	Hookless bool
	// RemoteSources are for one that is known only by its title and screen. recorded says that its pane shows it already.
	RemoteSources func(recorded bool) []Source
	// IsWhole reports whether a screen, which may hold colours, has the agent's input box or dialog with no shell's prompt over it.
	IsWhole func(screen string) bool
	// Dialog reads the dialog that a screen ends in. The screen may hold colours, as capture-pane -e prints them.
	Dialog func(screen string) (Dialog, bool)
	// Request returns the whole of what a payload asks leave for, such as the command or the diff, or "". It is too slow for a hook.
	Request func(payload string) string
	// StartQuestion is for an agent that looks idle before it puts its first question. It tells such a dialog's text from a menu's.
	StartQuestion Pattern
	// Usage returns a pane's Usage, completed from the agent's files. It is too slow for a hook.
	Usage func(Pane, Getenv) Usage
	// Transcript returns the path of the JSONL file of a pane's conversation, or "". Message reads one line of it.
	Transcript func(Pane, Getenv) string
	Message    func(line string) (Message, bool)
	// Finishes reports whether a line of it says that the model has finished its answer, and calls no further tool.
	Finishes func(line string) bool
	// Calls returns the calls of tools that a line of it starts or ends.
	Calls func(line string) []ToolCall
	// SideFiles returns the other files that grow while the conversation of a transcript goes on, such as its subagents'.
	SideFiles func(transcript string) []string
	Plan      PlanLog
	// TitleStates tell the state from a title, and StartTitle only whose it is.
	TitleStates StatePatterns
	StartTitle  Pattern
	// Titles are patterns for tmux, which wakes the heartbeat when a title moves from one to another.
	Titles []string
	Setup  Setup
	Typing Typing

	Restore Restore
	// SpawnFlag marks a launch by another agent. It is not kept, since it cannot be reopened without that one.
	SpawnFlag string
	// Restriction returns the flags for a restriction that the person chose after the launch, as a transcript tells it.
	Restriction func(transcript string) []string
	// Remembered is for an agent whose conversation keeps its model and its rights, so that it can come back though its command line
	// could not be read. It returns the flags that lift permission checks and that the conversation is as good as started with.
	Remembered func(transcript, folder string) []string
}

// Opener returns the sources of one running agent. The nil Opener has none.
type Opener func(Process, Getenv) []Source

// Open calls the Opener, if there is one.
func (o Opener) Open(process Process, getenv Getenv) []Source {
	if o == nil {
		return nil
	}
	return o(process, getenv)
}

// Hookable reports whether the installer can hook the agent.
func (a Agent) Hookable() bool { return a.Setup.File != nil }

// PlainName reports whether an agent's name can be part of a file's name, a flag and a shell command as it is.
func PlainName(name string) bool {
	return name != "" && len(name) <= 64 && strings.Trim(name, "abcdefghijklmnopqrstuvwxyz0123456789-_") == ""
}

// Call is one run of a hook.
type Call struct {
	Payload string // valid JSON
	Getenv  Getenv
	// HasAuthority means that a file of the agent's tells its state, so that fallback events are not needed.
	HasAuthority bool
	// Ancestors returns the processes above the hook, nearest first.
	Ancestors func() []Process
	// Peers returns the panes in which this kind of agent runs, each with its Owner.
	Peers func() []Pane
}

// Registry is every agent that is known, in the order in which a process is tried.
type Registry []Agent

// Hookable returns the agents that the installer can hook.
func (r Registry) Hookable() Registry {
	return slices.DeleteFunc(slices.Clone(r), func(agent Agent) bool { return !agent.Hookable() })
}

// Find returns the agent with a name. One that nobody has described has only its name.
func (r Registry) Find(name string) Agent {
	if i := slices.IndexFunc(r, func(agent Agent) bool { return agent.Name == name }); i >= 0 {
		return r[i]
	}
	return Agent{Name: name}
}

// Of returns a pane's agent, less what cannot be done with it there: a remote agent's files are out of reach.
func (r Registry) Of(pane Pane) Agent {
	agent := r.Find(pane.Agent)
	if pane.Remote() {
		agent.Usage, agent.Transcript, agent.Request, agent.Restore = nil, nil, nil, Restore{}
	}
	if pane.Reporter == FromRelay { // the pane may be showing another agent
		agent.Dialog, agent.Typing = nil, Typing{}
	}
	return agent
}
