package cli

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"tmux-agent-state/cmd/agent-state/internal/board"
	"tmux-agent-state/cmd/agent-state/internal/roster"
)

func (c *commands) boardCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "board",
		Short: "Watch all agents, jump to one or answer it (prefix A)",
		Long: `Shows the agents of every session, live, with the screen of the selected one.
Arrows or j and k move, Enter jumps, p writes a prompt, r replies, ? shows all keys and q quits.`,
		Example: "  agent-state board\n  tmux display-popup -E agent-state board",
		Args:    cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			if !isTerminal(command.OutOrStdout()) {
				return errors.New("the board needs a terminal; in a script, use agent-state list")
			}
			return c.withRoster(func(_ context.Context, agents roster.Roster) error { return board.Run(command.OutOrStdout(), agents) })
		},
	}
}
