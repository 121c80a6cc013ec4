// Command agent-hook-generic NAME is the hook of any tool that writes Claude-style JSON.
package main

import (
	"os"

	"tmux-agent-state/adapters/generic"
	"tmux-agent-state/adapters/hook"
)

func main() {
	hook.Run(generic.Agent(os.Args[1:]))
}
