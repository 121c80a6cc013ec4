// Command agent-hook-pi reads the events that our pi extension feeds it.
package main

import (
	"tmux-agent-state/adapters/hook"
	"tmux-agent-state/adapters/pi"
	"tmux-agent-state/adapters/table"
)

func main() { hook.Main(table.Pi(), pi.Extend) }
