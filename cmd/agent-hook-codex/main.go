// Command agent-hook-codex is Codex's hook.
package main

import (
	"tmux-agent-state/adapters/codex"
	"tmux-agent-state/adapters/hook"
	"tmux-agent-state/adapters/table"
)

func main() { hook.Main(table.Codex(), codex.Extend) }
