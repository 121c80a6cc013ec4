// Package gemini is the adapter for Gemini CLI. Its authority is the pane's title; hooks add the reason.
package gemini

import (
	"slices"
	"strings"

	"tmux-agent-state/core"
)

// Agent returns the adapter.
func Agent() core.Agent {
	return core.Agent{
		Name:          "gemini",
		Runs:          runs,
		Hook:          hook,
		Watch:         watch,
		Dialog:        dialog,
		StartQuestion: func(text string) bool { return startQuestion().MatchString(text) },
		Usage:         usage,
		Titles:        []string{workingTitle, blockedTitle, idleTitle},
		Setup:         setup(),
	}
}

func runs(process core.Process) bool {
	return process.Program() == "gemini" || process.Program() == "index" && slices.ContainsFunc(process.Args, func(arg string) bool {
		return strings.HasSuffix(arg, "/gemini-cli/dist/index.js")
	})
}
