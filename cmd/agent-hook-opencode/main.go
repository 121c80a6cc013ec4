// Command agent-hook-opencode reads the events that our opencode plugin feeds it.
package main

import (
	"tmux-agent-state/adapters/hook"
	"tmux-agent-state/adapters/opencode"
)

func main() {
	hook.Stream(opencode.Agent())
}
