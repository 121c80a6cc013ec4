// Package opencode is what a description cannot say of opencode: its stream of events and its dialogs.
package opencode

import (
	_ "embed"

	"tmux-agent-state/adapters/pluginjs"
	"tmux-agent-state/core"
)

//go:embed plugin.js
var plugin string

// Extend gives a described agent the plugin, and the reader of its events. Those tell more than the screen, which is then not read.
func Extend(agent *core.Agent) {
	agent.Stream, agent.Setup.Plugin, agent.Watch = stream, pluginjs.Feed+plugin, nil
	described := *agent
	if described.Annotate == nil {
		return
	}
	agent.Annotate = func(process core.Process, getenv core.Getenv) annotator {
		return withStartScreen(described.StartTitle, described.Annotate(process, getenv))
	}
}
