package cli

import (
	"context"

	"github.com/spf13/cobra"

	"tmux-agent-state/cmd/agent-state/internal/roster"
	"tmux-agent-state/core"
	"tmux-agent-state/core/keep/transcript"
)

func (c *commands) transcriptCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "transcript TARGET",
		Short:   "Print an agent's conversation",
		Long:    "Print an agent's prompts, answers and errors as plain text. If it has no record that can be read, print its screen and scrollback.",
		Example: "  agent-state transcript api | less\n  agent-state transcript %3 > handover.md",
		Args:    cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			return c.withAgent(args[0], func(_ context.Context, agents roster.Roster, pane core.Pane) error {
				return transcript.Print(command.OutOrStdout(), agents.Server, agents.Adapter(pane), pane)
			})
		},
	}
}
