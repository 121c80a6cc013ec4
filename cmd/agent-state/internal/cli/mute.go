package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"tmux-agent-state/cmd/agent-state/internal/roster"
	"tmux-agent-state/core"
	"tmux-agent-state/core/store"
	"tmux-agent-state/tmux"
)

func muteCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "mute [PANE]",
		Short: "Turn one pane's alerts off, or on again",
		Long: `Turn one pane's alerts off, or on again. Its dot goes on.
PANE is a name from agent-state list, or any tmux target. Without it, this pane is meant.`,
		Example: "  agent-state mute\n  agent-state mute %3\n  agent-state mute work:2.0",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			target, err := paneArgument(args)
			if err != nil {
				return err
			}
			ctx, cancel := context.WithTimeout(context.Background(), tmux.Deadline)
			defer cancel()
			server, _ := store.Current()
			snapshot, err := store.Read(ctx, server, target)
			if err != nil {
				return fmt.Errorf("%w; agent-state list shows the panes", err)
			}
			pane := snapshot.Panes[0]
			if err := roster.SetMuted(ctx, snapshot.Server, pane.ID, !pane.Muted); err != nil {
				return err
			}
			outcome := "alerts again."
			if !pane.Muted {
				outcome = "is muted. To undo that: agent-state mute " + pane.ID
			}
			fmt.Fprintf(command.OutOrStdout(), "Pane %s (%d:%s) %s\n", pane.ID, pane.WindowIndex, core.SanitizeLine(pane.Window), outcome)
			return nil
		},
	}
}
