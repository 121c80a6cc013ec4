// Command agent-hook-gemini is Gemini CLI's hook.
package main

import (
	"tmux-agent-state/adapters/gemini"
	"tmux-agent-state/adapters/hook"
	"tmux-agent-state/adapters/table"
)

func main() { hook.Main(table.Gemini(), gemini.Extend) }
