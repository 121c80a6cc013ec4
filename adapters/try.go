package adapters

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"tmux-agent-state/adapters/source"
	"tmux-agent-state/core"
	"tmux-agent-state/core/decide/state"
	"tmux-agent-state/core/plumbing/config"
)

// Trial is how one pattern of a description has fared.
type Trial struct {
	Key, Pattern string
	Matched      bool
	// Text is what it matched.
	Text string
}

// Verdict is what a description makes of a pane.
type Verdict struct {
	Trials []Trial
	// State is None if the description leaves the state alone. Dialog has no Options if none was read.
	State  core.State
	Dialog core.Dialog
	// Code names the Go that tells the state of a local agent in place of the patterns, if any does.
	Code string
}

// Describe returns the user's description of a name, or else the shipped one.
func Describe(settings config.Config, name string) (config.Agent, bool) {
	own, _ := settings.OwnAgents()
	if at := slices.IndexFunc(own, func(agent config.Agent) bool { return agent.Name == name }); at >= 0 {
		return own[at], true
	}
	description := read("agents/" + name + ".toml")
	return description, description.Name != ""
}

// Try tries each pattern of a description on a screen, and on the pane's processes if there are any.
func Try(description config.Agent, processes []core.Process, screen core.Screen) Verdict {
	d := inherit(description)
	agent := build(d)
	verdict := Verdict{Code: d.Code}
	if len(processes) > 0 {
		trial := Trial{Key: "process", Pattern: cmp.Or(d.Process, d.Path)}
		if at := slices.IndexFunc(processes, agent.Runs); at >= 0 {
			trial.Matched, trial.Text = true, strings.Join(processes[at].Command(), " ")
		}
		verdict.Trials = append(verdict.Trials, trial)
	}
	whole := core.LastLines(screen.Unwrapped, len(screen.Unwrapped))
	foot := core.LastLines(whole, cmp.Or(d.ScreenLines, len(whole)))
	above := core.NewPattern(d.Turn.Input).BeforeLast(screen.Text)
	for _, one := range []struct{ key, pattern, text string }{
		{"start_title", d.StartTitle, screen.Title}, {"blocked_title", d.BlockedTitle, screen.Title},
		{"working_title", d.WorkingTitle, screen.Title}, {"idle_title", d.IdleTitle, screen.Title},
		{"blocked_screen", d.BlockedScreen, foot}, {"working_screen", d.WorkingScreen, foot},
		{"idle_screen", d.IdleScreen, foot}, {"unsure_screen", d.UnsureScreen, foot}, {"remote.screen", d.Remote.Screen, whole},
		{"turn.input", d.Turn.Input, screen.Text}, {"turn.running", d.Turn.Running, above}, {"turn.ended", d.Turn.Ended, above},
		{"turn.failed", d.Turn.Failed, above}, {"turn.interrupted", d.Turn.Interrupted, above},
	} {
		if pattern := core.NewPattern(one.pattern); pattern != nil {
			verdict.Trials = append(verdict.Trials, Trial{one.key, one.pattern, pattern.Match(one.text), pattern.LastMatch(one.text)})
		}
	}
	if agent.Dialog != nil {
		if dialog, open := agent.Dialog(screen.Text); open {
			verdict.Dialog = dialog
		}
	}
	view := core.View{Title: screen.Title, Now: core.At(time.Now()), Screen: func() core.Screen { return screen }}
	verdict.State = state.FirstSignal(core.Record{}, source.Describe(&agent, d).Visible(), view).State
	return verdict
}
