// Command agent-hook-gemini is Gemini CLI's hook.
package main

import (
	"tmux-agent-state/adapters/gemini"
	"tmux-agent-state/adapters/hook"
)

func main() {
	hook.Run(gemini.Agent())
}
