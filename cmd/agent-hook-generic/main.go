// Command agent-hook-generic NAME is the hook of any tool that writes Claude-style JSON. Through a link, it is a described agent's hook.
package main

import (
	"os"

	"tmux-agent-state/adapters"
)

func main() { adapters.RunGenericHook(os.Args) }
