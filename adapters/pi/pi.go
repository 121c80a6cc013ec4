// Package pi is the adapter for pi. Its authority is its own stream of events.
package pi

import (
	"cmp"
	_ "embed"
	"path/filepath"
	"strings"

	"tmux-agent-state/adapters/feed"
	"tmux-agent-state/core"
)

//go:embed extension.js
var extension string

// Agent returns the adapter.
func Agent() core.Agent {
	return core.Agent{
		Name:   "pi",
		Runs:   func(process core.Process) bool { return process.Program() == "pi" },
		Stream: stream,
		Dialog: dialog,
		Setup: core.Setup{
			Product: "pi",
			File: func(getenv core.Getenv) string {
				dir := cmp.Or(getenv("PI_CODING_AGENT_DIR"), "~/.pi/agent")
				if rest, belowHome := strings.CutPrefix(dir, "~/"); belowHome { // pi expands this itself
					dir = filepath.Join(getenv("HOME"), rest)
				}
				return filepath.Join(dir, "extensions", "agent-state.js")
			},
			Plugin:     feed.Script + extension,
			OldPlugins: []string{"tmux-agent-state.ts", "gentle-agent-state.ts"},
		},
	}
}
