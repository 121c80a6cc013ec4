// Package source holds the sources that a description gives an agent: its title, dialogs, screen and transcript.
// Each tells facts, as core.Source says. An agent's own Go puts them in order with its own.
package source

import (
	"cmp"

	"tmux-agent-state/core"
	"tmux-agent-state/core/plumbing/config"
)

// Described is an agent and the patterns of its description. Its methods make the sources of one running process.
type Described struct {
	// Agent is whole by the time that a source is made.
	Agent *core.Agent

	titleFirst bool
	lines      int
	otherwise  core.State
	screens    core.StatePatterns
	unsure     core.Pattern
	turn       turnPatterns
	// noMenus says that every dialog which is read is the agent's own question, and never a menu that the person opened.
	noMenus bool
	// screenTracks says that the screen tells how each turn ends, so that an exit in mid-turn is a crash.
	screenTracks bool
}

// Describe compiles no pattern before it is used.
func Describe(agent *core.Agent, d config.Agent) *Described {
	return &Described{
		Agent:        agent,
		titleFirst:   d.TitleFirst,
		lines:        d.ScreenLines,
		otherwise:    core.ParseState(cmp.Or(d.Otherwise, "idle")),
		screens:      core.NewStatePatterns(d.BlockedScreen, d.WorkingScreen, d.IdleScreen),
		unsure:       core.NewPattern(d.UnsureScreen),
		turn:         newTurnPatterns(d),
		noMenus:      len(d.Dialogs) > 0,
		screenTracks: d.Turn.Failed != "" && d.Hooks.File == "" && !d.TitleFirst,
	}
}

// All is the core.Opener of an agent that has no Go of its own.
func (d *Described) All(process core.Process, getenv core.Getenv) []core.Source {
	return append(d.Visible(), d.Transcript(process, getenv))
}

// TranscriptOnly is the core.Opener of an agent whose reports alone tell its state.
func (d *Described) TranscriptOnly(process core.Process, getenv core.Getenv) []core.Source {
	return []core.Source{d.Transcript(process, getenv)}
}

// Visible returns the sources that read the pane.
func (d *Described) Visible() []core.Source {
	return []core.Source{d.Title(), d.Dialogs(), d.Screen()}
}
