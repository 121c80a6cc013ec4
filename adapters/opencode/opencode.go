// Package opencode is what a description cannot say of opencode: its stream of events and its dialogs.
package opencode

import (
	_ "embed"

	"tmux-agent-state/adapters/pluginjs"
	"tmux-agent-state/adapters/source"
	"tmux-agent-state/core"
)

var (
	//go:embed said.js
	said string
	// plugin is for opencode 1 and its forks, and tuiPlugin for opencode 2.
	//go:embed plugin.js
	plugin string
	//go:embed tui.js
	tuiPlugin string
)

// Extend gives a described agent the plugin, and the reader of its events. Those tell more than the screen, which is then not read.
func Extend(described *source.Described) {
	agent := described.Agent
	agent.Stream, agent.Setup.Plugin, agent.Hookless = stream, pluginjs.Feed+said+plugin, false
	if agent.Name == "opencode" { // Kilo is a fork of opencode 1
		agent.Setup.Beside = map[string]string{"agent-state-tui/tui.js": pluginjs.Feed + said + tuiPlugin}
	}
	agent.Request = requestOf
	agent.Sources = func(process core.Process, getenv core.Getenv) []core.Source {
		return []core.Source{&startScreen{title: agent.StartTitle}, described.Transcript(process, getenv)}
	}
}
