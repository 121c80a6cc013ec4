// Package pi is what a description cannot say of pi: its stream of events and its dialogs.
package pi

import (
	_ "embed"

	"tmux-agent-state/adapters/pluginjs"
	"tmux-agent-state/core"
)

//go:embed extension.js
var extension string

// Extend gives a described agent the extension, and the reader of its events. Those tell more than the screen, which is then not read.
func Extend(agent *core.Agent) {
	agent.Stream, agent.Setup.Plugin, agent.Watch = stream, pluginjs.Feed+extension, nil
}
