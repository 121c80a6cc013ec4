package cli

import (
	"context"
	"time"

	"github.com/spf13/cobra"

	"tmux-agent-state/core/errlog"
	"tmux-agent-state/tmux"
)

// keysCommand is the part of agents.conf that binds keys: tmux alone cannot ask whether one is free.
func keysCommand() *cobra.Command {
	var next, board string
	command := &cobra.Command{
		Use:    "bind-keys",
		Hidden: true,
		RunE: func(*cobra.Command, []string) error {
			ctx, cancel := context.WithTimeout(context.Background(), 3*time.Second)
			defer cancel()
			server, _ := tmux.Current()
			err := server.BindKeys(ctx, next, board)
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
