// Package opencode is the adapter for opencode. Its authority is its own stream of events.
package opencode

import (
	"cmp"
	_ "embed"
	"path/filepath"

	"tmux-agent-state/adapters/feed"
	"tmux-agent-state/core"
)

//go:embed plugin.js
var plugin string

// Agent returns the adapter.
func Agent() core.Agent {
	return core.Agent{
		Name:   "opencode",
		Runs:   func(process core.Process) bool { return process.Program() == "opencode" },
		Stream: stream,
		Dialog: dialog,
		Setup: core.Setup{
			Product: "opencode",
			File: func(getenv core.Getenv) string {
				base := cmp.Or(getenv("XDG_CONFIG_HOME"), filepath.Join(getenv("HOME"), ".config"))
				return filepath.Join(base, "opencode", "plugins", "agent-state.js")
			},
			Plugin:     feed.Script + plugin,
			OldPlugins: []string{"tmux-agent-state.js", "gentle-agent-state.js"},
			Note:       "With any plugin, opencode's next start first waits for an npm install of its own: a blank screen, for over a minute at each start while offline.",
		},
	}
}
