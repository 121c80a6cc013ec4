package cli

import (
	"context"

	"github.com/spf13/cobra"

	"tmux-agent-state/core/display"
	"tmux-agent-state/core/errlog"
	"tmux-agent-state/core/store"
	"tmux-agent-state/tmux"
)

// keysCommand is the part of agents.conf that binds keys: tmux alone cannot ask whether one is free.
func keysCommand() *cobra.Command {
	var next, board string
	command := &cobra.Command{
		Use:    "bind-keys",
		Hidden: true,
		RunE: func(*cobra.Command, []string) error {
			ctx, cancel := context.WithTimeout(context.Background(), tmux.Deadline)
			defer cancel()
			server, _ := store.Current()
			err := display.BindKeys(ctx, server, next, board)
			if err != nil {
				errlog.Error("agent-state bind-keys", err)
			}
			return err
		},
	}
	command.Flags().StringVar(&next, "next", "", "")
	command.Flags().StringVar(&board, "board", "", "")
	return command
}
