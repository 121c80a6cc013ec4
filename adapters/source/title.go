package source

import "tmux-agent-state/core"

// Title returns the source that reads the title, if the description puts that first. Otherwise the screen's source reads it too.
func (d *Described) Title() core.Source {
	if !d.titleFirst {
		return core.Silent{}
	}
	return title{states: d.Agent.TitleStates}
}

type title struct {
	core.Silent
	states core.StatePatterns
}

func (t title) State(view core.View) core.Signal {
	signal := core.Signal{Cause: core.ByTitle}
	signal.State = t.states.Read(view.Title)
	signal.Tracks = signal.State != core.None
	signal.Guess = !signal.Tracks
	if signal.Guess && t.states[core.Idle] == nil { // it is idle by showing no state
		signal.State = core.Idle
	}
	return signal
}
