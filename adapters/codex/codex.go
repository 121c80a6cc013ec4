// Package codex is the adapter for Codex CLI. Its authority is the pane's title,
// because the hooks of every session run in one daemon that belongs to no pane.
package codex

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"tmux-agent-state/core"
)

// Agent returns the adapter.
func Agent() core.Agent {
	return core.Agent{
		Name:          "codex",
		Runs:          runs,
		Hook:          hook,
		Watch:         watch,
		Dialog:        dialog,
		StartQuestion: func(text string) bool { return startQuestion().MatchString(text) },
		Usage:         usage,
		Titles:        []string{workingTitle, blockedTitle},
		Setup:         setup(),
	}
}

func runs(process core.Process) bool { return isCodex(process) && !isServer(process) }

// isCodex also knows the release downloads, such as codex-aarch64-apple-darwin.
func isCodex(process core.Process) bool {
	name := process.Program()
	return name == "codex" || strings.HasPrefix(name, "codex-x86_64-") || strings.HasPrefix(name, "codex-aarch64-")
}

func isServer(process core.Process) bool {
	return slices.Contains(process.Args, "app-server") || slices.Contains(process.Args, "mcp-server")
}

func home(getenv core.Getenv) string {
	return cmp.Or(getenv("CODEX_HOME"), filepath.Join(getenv("HOME"), ".codex"))
}
