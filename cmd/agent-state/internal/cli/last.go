package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"tmux-agent-state/cmd/agent-state/internal/roster"
	"tmux-agent-state/core"
)

func (c *commands) lastCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "last TARGET",
		Short:   "Print an agent's last answer",
		Long:    "Print the whole answer of an agent's latest turn. It is an error if that turn has not ended or gave no answer.",
		Example: "  agent-state last api\n  agent-state last %3 > review.md",
		Args:    cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			return c.withAgent(args[0], func(ctx context.Context, agents roster.Roster, pane core.Pane) error {
				answer, err := agents.LastAnswer(agents.InConversation(ctx, pane))
				if err == nil {
					_, err = fmt.Fprintln(command.OutOrStdout(), answer)
				}
				return err
			})
		},
	}
}
