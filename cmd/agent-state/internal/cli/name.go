package cli

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"tmux-agent-state/cmd/agent-state/internal/roster"
	"tmux-agent-state/core"
)

func (c *commands) nameCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "name TARGET [NAME]",
		Short: "Name an agent, or remove its name",
		Long: `Gives an agent the name by which it is shown and can be targeted. Without NAME, it gets its automatic name back.

Exit status: 0 done, 1 refused, as when another agent has the name, 5 no such agent.`,
		Example: "  agent-state name %3 reviewer\n  agent-state name reviewer",
		RunE: func(_ *cobra.Command, args []string) error {
			return c.withAgent(args[0], func(ctx context.Context, agents roster.Roster, pane core.Pane) error {
				return roster.SetName(ctx, agents.Server, pane.ID, strings.Join(args[1:], ""))
			})
		},
	}
}
