package cli

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"tmux-agent-state/cmd/agent-state/internal/board"
	"tmux-agent-state/cmd/agent-state/internal/roster"
)

func (c *commands) boardCommand() *cobra.Command {
	var stay bool
	command := &cobra.Command{
		Use:   "board",
		Short: "Watch all agents, jump to one or answer it (prefix A)",
		Long: `Shows the agents of every session, live, with the screen of the selected one.
Arrows or j and k move, Enter jumps, p writes a prompt, r replies, Space lists what can be done
with a row, ? shows all keys and q quits.`,
		Example: "  agent-state board\n  tmux display-popup -E agent-state board\n  tmux split-window -hbf -l 36 agent-state board --stay",
		RunE: func(command *cobra.Command, _ []string) error {
			if !isTerminal(command.OutOrStdout()) {
				return errors.New("the board needs a terminal; in a script, use agent-state list")
			}
			show := board.Run
			if stay {
				show = board.Stay
			}
			return c.withRoster(func(_ context.Context, agents roster.Roster) error {
				return show(command.OutOrStdout(), agents)
			})
		},
	}
	command.Flags().BoolVar(&stay, "stay", false, "stay open after a jump, for a split or a second terminal")
	return command
}
