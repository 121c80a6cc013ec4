// Command agent-state is what a person types.
package main

import (
	"os"

	"tmux-agent-state/cmd/agent-state/internal/cli"
)

// version is set by the linker.
var version string

func main() {
	os.Exit(cli.Run(version, os.Args[1:], os.Stdout))
}
