package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"tmux-agent-state/cmd/agent-state/internal/roster"
	"tmux-agent-state/core"
	"tmux-agent-state/core/keep/store"
	"tmux-agent-state/tmux"
)

func (c *commands) muteCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "mute [PANE] [on|off]",
		Short: "Turn one pane's alerts off, or on again",
		Long: `Turn one pane's alerts off, or on again. Its dot goes on. Without on or off, it switches to the other.
PANE is a name from agent-state list, or any tmux target. Without it, this pane is meant.`,
		Example: "  agent-state mute\n  agent-state mute %3 on\n  agent-state mute work:2.0",
		Args:    cobra.MaximumNArgs(2),
		RunE: func(command *cobra.Command, args []string) error {
			choice := ""
			if at := slices.IndexFunc(args, func(arg string) bool { return arg == "on" || arg == "off" }); at >= 0 {
				choice = args[at]
				args = slices.Delete(args, at, at+1)
			}
			if len(args) > 1 {
				return errors.New("give one pane and on or off, as in: agent-state mute %3 on")
			}
			target, err := c.paneArgument(args)
			if err != nil {
				return err
			}
			ctx, cancel := context.WithTimeout(context.Background(), tmux.Deadline)
			defer cancel()
			snapshot, err := store.Read(ctx, c.Server, target)
			if err != nil {
				return fmt.Errorf("%w; agent-state list shows the panes", err)
			}
			pane := snapshot.Panes[0]
			muted := choice == "on" || choice == "" && !pane.Muted
			if err := roster.SetMuted(ctx, snapshot.Server, pane.ID, muted); err != nil {
				return err
			}
			outcome := "alerts again."
			if muted {
				outcome = "is muted. To undo that: agent-state mute " + pane.ID + " off"
			}
			fmt.Fprintf(command.OutOrStdout(), "Pane %s (%d:%s) %s\n", pane.ID, pane.WindowIndex, core.SanitizeLine(pane.Window), outcome)
			return nil
		},
	}
}
