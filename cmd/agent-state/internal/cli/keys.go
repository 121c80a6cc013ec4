package cli

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"tmux-agent-state/core/act/display"
	"tmux-agent-state/core/keep/errlog"
	"tmux-agent-state/tmux"
)

// keysCommand is the part of agents.conf that binds keys and obeys the switches: tmux alone cannot ask what a key does.
func (c *commands) keysCommand() *cobra.Command {
	var next, board, borders, tree string
	command := &cobra.Command{
		Use:    "bind-keys",
		Hidden: true,
		RunE: func(*cobra.Command, []string) error {
			ctx, cancel := context.WithTimeout(context.Background(), tmux.Deadline)
			defer cancel()
			server := c.Server
			err := errors.Join(display.BindKeys(ctx, server, next, board), display.WrapTabs(ctx, server), display.PlaceStrip(ctx, server),
				display.MarkBorders(ctx, server, borders == "on"), display.MarkTree(ctx, server, tree == "on"))
			if err != nil {
				errlog.Error("agent-state bind-keys", err)
			}
			return err
		},
	}
	command.Flags().StringVar(&next, "next", "", "")
	command.Flags().StringVar(&board, "board", "", "")
	command.Flags().StringVar(&borders, "borders", "", "")
	command.Flags().StringVar(&tree, "tree", "", "")
	command.Flags().String("summary", "", "") // agents.conf passes it so that a change runs this command; WrapTabs reads the option
	return command
}
