package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"tmux-agent-state/cmd/agent-state/internal/restore"
	"tmux-agent-state/cmd/agent-state/internal/roster"
	"tmux-agent-state/core/keep/saved"
	"tmux-agent-state/tmux"
)

func (c *commands) listCommand() *cobra.Command {
	var format string
	var all bool
	command := &cobra.Command{
		Use:   "list",
		Short: "List the agents of every session, those that wait first",
		Long: `Lists each agent with its state, how long it has been so, its task and what it asks. Sessions that have no pane are listed too.
The format oneline gives the counts, for a prompt or a bar, and waybar what a custom module of waybar reads. text is table.`,
		Example: `  agent-state list
  agent-state list --format oneline
  agent-state list --format json | jq -r '.agents[] | select(.state == "blocked") | .pane'`,
		RunE: func(command *cobra.Command, _ []string) error {
			agents, err := c.readRoster()
			_, noServer := errors.AsType[tmux.GoneError](err)
			if err != nil && (!noServer || !all && format != "waybar") { // a bar runs before tmux does
				return err
			}
			if all {
				ctx, cancel := context.WithTimeout(context.Background(), tmux.Deadline)
				defer cancel()
				_, ended, err := restore.Ended(ctx, c.Server)
				if err != nil {
					return err
				}
				agents.Ended = append([]saved.Agent{}, ended...)
			}
			return printList(command.OutOrStdout(), agents.WithOutside(), format)
		},
	}
	addFormatFlag(command, &format, "table", "text", "oneline", "json", "waybar")
	command.Flags().BoolVar(&all, "all", false, "also list the agents that have ended in the last seven days")
	return command
}

func printList(out io.Writer, agents roster.Roster, format string) error {
	if format == "json" {
		return agents.WriteJSON(out)
	}
	agents = agents.Joined()
	switch {
	case format == "waybar":
		return agents.WriteWaybar(out)
	case format == "oneline":
		fmt.Fprintln(out, agents.OneLine())
	case len(agents.Agents)+len(agents.Ended) == 0:
		fmt.Fprintln(out, agents.Empty())
	default:
		width := terminalWidth(out)
		var lines []string
		if len(agents.Agents) > 0 {
			lines = agents.Table(width)
		}
		if len(agents.Ended) > 0 {
			lines = slices.Concat(lines, make([]string, min(1, len(lines))), agents.EndedTable(agents.Ended))
		}
		for _, line := range lines {
			fmt.Fprintln(out, line)
		}
	}
	return nil
}
