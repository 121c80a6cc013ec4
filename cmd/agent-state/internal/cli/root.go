// Package cli holds the commands of agent-state, one a file.
package cli

import (
	"fmt"
	"os"

	"github.com/spf13/cobra"
)

// Run runs the command that the arguments name, and returns the exit status.
func Run(args []string) int {
	root := &cobra.Command{
		Use:           "agent-state",
		Short:         "Shows on tmux's tabs which AI agent needs you",
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	root.AddCommand(
		installCommand(),
	)
	root.SetArgs(args)
	if err := root.Execute(); err != nil {
		fmt.Fprintln(os.Stderr, "agent-state:", err)
		return 1
	}
	return 0
}
