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
	"tmux-agent-state/tmux"
)

// withRoster runs a command's work on the agents of the person's server, and gives up on a server that hangs.
func withRoster(work func(context.Context, tmux.Server, roster.Roster) error) error {
	ctx, cancel := context.WithTimeout(context.Background(), 15*time.Second)
	defer cancel()
	server, _ := tmux.Current()
	agents, err := roster.Read(ctx, server)
	if err != nil {
		return err
	}
	return work(ctx, agents.Server, agents)
}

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
			return withRoster(func(_ context.Context, _ tmux.Server, agents roster.Roster) error { return printList(agents, format) })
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
		fmt.Println(roster.Empty)
	default:
		width, _, _ := term.GetSize(os.Stdout.Fd())
		for _, line := range agents.Table(time.Now(), width) {
			fmt.Println(line)
		}
	}
	return nil
}
