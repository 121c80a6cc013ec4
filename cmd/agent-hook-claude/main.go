// Command agent-hook-claude is Claude Code's hook.
package main

import (
	"tmux-agent-state/adapters/claude"
	"tmux-agent-state/adapters/hook"
)

func main() {
	hook.Run(claude.Agent())
}
