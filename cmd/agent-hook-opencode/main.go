// Command agent-hook-opencode reads the events that our opencode plugin feeds it.
package main

import (
	"tmux-agent-state/adapters/hook"
	"tmux-agent-state/adapters/opencode"
	"tmux-agent-state/adapters/table"
)

func main() { hook.Main(table.Opencode(), opencode.Extend) }
