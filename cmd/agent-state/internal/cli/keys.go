package cli

import (
	"context"
	"time"

	"github.com/spf13/cobra"

	"tmux-agent-state/core/journal"
	"tmux-agent-state/tmux"
)

// keysCommand is the part of agents.conf that binds keys: tmux alone cannot ask whether one is free.
func keysCommand() *cobra.Command {
	// Both leave TMUX_PANE empty: the server may have inherited one, which would lead to the wrong client.
	next := tmux.Binding{
		Command: tmux.Command{"run-shell", "-b", "TMUX_PANE= #{q:@agent_home}/bin/agent-state next >/dev/null 2>&1 || true"},
		Sign:    "TMUX_PANE= #{q:@agent_home}/bin/agent-state next",
	}
	board := tmux.Binding{ // only -d is a format in every version; -EE keeps an error on the screen
		Command: tmux.Command{"display-popup", "-EE", "-w", "90%", "-h", "90%", "-d", "#{@agent_home}", "env TMUX_PANE= ./bin/agent-state board"},
		Sign:    "TMUX_PANE= ./bin/agent-state board",
	}
	command := &cobra.Command{
		Use:    "bind-keys",
		Hidden: true,
		RunE: func(*cobra.Command, []string) error {
			ctx, cancel := context.WithTimeout(context.Background(), 3*time.Second)
			defer cancel()
			for _, key := range []*string{&next.Key, &board.Key} {
				if *key == "off" {
					*key = ""
				}
			}
			server, _ := tmux.Current()
			err := server.Bind(ctx, next, board)
			if err != nil {
				journal.Error("agent-state bind-keys", err)
			}
			return err
		},
	}
	command.Flags().StringVar(&next.Key, "next", "", "")
	command.Flags().StringVar(&board.Key, "board", "", "")
	return command
}
