package cli

import (
	"context"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/charmbracelet/x/term"
	"github.com/spf13/cobra"

	"tmux-agent-state/cmd/agent-state/internal/roster"
)

func listCommand() *cobra.Command {
	var format string
	command := &cobra.Command{
		Use:   "list",
		Short: "List the agents of every session, those that wait first",
		Example: `  agent-state list
  agent-state list --format oneline
  agent-state list --format json | jq -r '.agents[] | select(.state == "blocked") | .pane'`,
		Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			if !slices.Contains([]string{"table", "oneline", "json"}, format) {
				return fmt.Errorf("unknown format %q: use table, oneline or json", format)
			}
			return withRoster(func(_ context.Context, agents roster.Roster) error { return printList(agents, format) })
		},
	}
	command.Flags().StringVar(&format, "format", "table", "table, oneline or json")
	return command
}

func printList(agents roster.Roster, format string) error {
	switch {
	case format == "json":
		return agents.WriteJSON(os.Stdout)
	case format == "oneline":
		fmt.Println(agents.OneLine(time.Now()))
	case len(agents.Agents) == 0:
		fmt.Println(roster.Empty())
	default:
		width, _, _ := term.GetSize(os.Stdout.Fd())
		for _, line := range agents.Table(time.Now(), width) {
			fmt.Println(line)
		}
	}
	return nil
}
