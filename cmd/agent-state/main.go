// Command agent-state is what a person types.
package main

import (
	"os"

	"tmux-agent-state/cmd/agent-state/internal/cli"
)

func main() {
	os.Exit(cli.Run(os.Args[1:]))
}
