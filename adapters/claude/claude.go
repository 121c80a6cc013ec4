// Package claude is the adapter for Claude Code. Its authority is the session file; hooks add speed and the reason.
package claude

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"tmux-agent-state/core"
)

// Agent returns the adapter.
func Agent() core.Agent {
	return core.Agent{
		Name:   "claude",
		Runs:   runs,
		Hook:   hook,
		Watch:  watch,
		Dialog: dialog,
		Usage:  usage,
		Titles: []string{"^✳ "}, // it shows no state, only that Claude Code has started
		Setup:  setup(),
	}
}

// runs knows Claude Code by its name or, whatever it is called, by its session file.
func runs(process core.Process) bool {
	named := process.Program() == "claude" || slices.ContainsFunc(process.Args[:min(2, len(process.Args))], func(arg string) bool {
		return strings.Contains(arg, "/claude/versions/") || strings.HasSuffix(arg, "/claude-code/cli.js")
	})
	return named || newSessionFile(process.ProcessID, os.Getenv).read().id != ""
}

func configDir(getenv core.Getenv) string {
	return cmp.Or(getenv("CLAUDE_CONFIG_DIR"), filepath.Join(getenv("HOME"), ".claude"))
}
