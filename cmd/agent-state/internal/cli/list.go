package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/charmbracelet/x/term"
	"github.com/spf13/cobra"

	"tmux-agent-state/cmd/agent-state/internal/restore"
	"tmux-agent-state/cmd/agent-state/internal/roster"
	"tmux-agent-state/core/saved"
	"tmux-agent-state/tmux"
)

func listCommand() *cobra.Command {
	var format string
	var all bool
	command := &cobra.Command{
		Use:   "list",
		Short: "List the agents of every session, those that wait first",
		Example: `  agent-state list
  agent-state list --format oneline
  agent-state list --format json | jq -r '.agents[] | select(.state == "blocked") | .pane'`,
		Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			err := withRoster(func(ctx context.Context, agents roster.Roster) error {
				if all {
					ended, err := restore.Ended(ctx, agents.Server)
					if err != nil {
						return err
					}
					agents.Ended = append([]saved.Agent{}, ended...)
				}
				return printList(agents, format)
			})
			if gone := tmux.GoneError(""); format == "waybar" && errors.As(err, &gone) { // a bar runs before tmux does
				return printList(roster.Roster{}, format)
			}
			return err
		},
	}
	addFormatFlag(command, &format, "table", "oneline", "json", "waybar")
	command.Flags().BoolVar(&all, "all", false, "also list the agents that were lost or have crashed")
	return command
}

func printList(agents roster.Roster, format string) error {
	switch {
	case format == "json":
		return agents.WriteJSON(os.Stdout)
	case format == "waybar":
		return agents.WriteWaybar(os.Stdout, time.Now())
	case format == "oneline":
		fmt.Println(agents.OneLine(time.Now()))
	case len(agents.Agents)+len(agents.Ended) == 0:
		fmt.Println(roster.Empty())
	default:
		width, _, _ := term.GetSize(os.Stdout.Fd())
		var lines []string
		if len(agents.Agents) > 0 {
			lines = agents.Table(time.Now(), width)
		}
		if len(agents.Ended) > 0 {
			lines = slices.Concat(lines, make([]string, min(1, len(lines))), roster.EndedTable(agents.Ended))
		}
		for _, line := range lines {
			fmt.Println(line)
		}
	}
	return nil
}
