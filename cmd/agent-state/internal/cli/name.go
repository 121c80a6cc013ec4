package cli

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"tmux-agent-state/cmd/agent-state/internal/roster"
)

func nameCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "name TARGET [NAME]",
		Short:   "Name an agent, or remove its name",
		Long:    "Give an agent the name by which it is shown and can be targeted. Without NAME, it gets its automatic name back.",
		Example: "  agent-state name %3 reviewer\n  agent-state name reviewer",
		Args:    cobra.RangeArgs(1, 2),
		RunE: func(_ *cobra.Command, args []string) error {
			return withRoster(func(ctx context.Context, agents roster.Roster) error {
				pane, err := agents.Find(args[0])
				if err != nil {
					return err
				}
				return roster.SetName(ctx, agents.Server, pane.ID, strings.Join(args[1:], ""))
			})
		},
	}
}
