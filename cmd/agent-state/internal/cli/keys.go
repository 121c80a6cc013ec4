package cli

import (
	"context"

	"github.com/spf13/cobra"

	agentstate "tmux-agent-state"
	"tmux-agent-state/core/act/display"
	"tmux-agent-state/core/keep/errlog"
	"tmux-agent-state/tmux"
)

// keysCommand is the part of agents.conf that binds keys and obeys the options: tmux alone cannot ask what a key does.
func (c *commands) keysCommand() *cobra.Command {
	return &cobra.Command{
		Use:                "bind-keys",
		Hidden:             true,
		DisableFlagParsing: true,
		RunE: func(*cobra.Command, []string) error {
			ctx, cancel := context.WithTimeout(context.Background(), tmux.Deadline)
			defer cancel()
			err := display.Obey(ctx, c.Server, string(agentstate.Conf))
			if err != nil {
				errlog.Error("agent-state bind-keys", err)
			}
			return err
		},
	}
}
