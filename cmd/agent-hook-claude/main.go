// Command agent-hook-claude is Claude Code's hook.
package main

import (
	"tmux-agent-state/adapters/claude"
	"tmux-agent-state/adapters/hook"
	"tmux-agent-state/adapters/table"
)

func main() { hook.Main(table.Claude(), claude.Extend) }
