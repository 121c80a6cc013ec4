package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"tmux-agent-state/cmd/agent-state/internal/format"
	"tmux-agent-state/cmd/agent-state/internal/roster"
	"tmux-agent-state/core"
)

func (c *commands) lastCommand() *cobra.Command {
	var form string
	command := &cobra.Command{
		Use:   "last TARGET",
		Short: "Print an agent's last answer",
		Long: `Prints the whole answer of an agent's latest turn, and never that of an earlier one.

Exit status: 0 printed, 1 the turn has not ended or gave no answer, 5 no such agent.`,
		Example: "  agent-state last api\n  agent-state last %3 > review.md",
		RunE: func(command *cobra.Command, args []string) error {
			return c.withAgent(args[0], func(ctx context.Context, agents roster.Roster, pane core.Pane) error {
				answer, err := agents.LastAnswer(agents.InConversation(ctx, pane))
				if err != nil {
					return err
				}
				if form == "json" {
					return format.JSON(command.OutOrStdout(), lastJSON{pane.ID, pane.Name(), answer})
				}
				fmt.Fprintln(command.OutOrStdout(), answer)
				return nil
			})
		},
	}
	addFormatFlag(command, &form, "text", "json")
	return command
}

// lastJSON is what last prints. It is a promise.
type lastJSON struct {
	// Pane is the pane's id, such as %3.
	Pane string `json:"pane"`
	// Name is the agent's name.
	Name string `json:"name"`
	// Text is the whole answer.
	Text string `json:"text"`
}
