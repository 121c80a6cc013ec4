// Command agent-hook-codex is Codex's hook.
package main

import (
	"tmux-agent-state/adapters/codex"
	"tmux-agent-state/adapters/hook"
)

func main() {
	hook.Run(codex.Agent())
}
