package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"tmux-agent-state/cmd/agent-state/internal/roster"
	"tmux-agent-state/core"
	"tmux-agent-state/core/config"
	"tmux-agent-state/core/paths"
)

func autoCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "auto TARGET on|off",
		Short: "Keep an agent going while you are away",
		Long: `Once the agent has been idle for auto.after, it is sent "continue", or the text of the project's .ai/auto.md.
Nothing is typed at a dialog or a draft, or after you have interrupted it. It stops after auto.max_turns prompts.`,
		RunE: func(_ *cobra.Command, args []string) error {
			if len(args) != 2 || args[1] != "on" && args[1] != "off" {
				return errors.New("give an agent and on or off, as in: agent-state auto api on")
			}
			return withAgent(args[0], func(ctx context.Context, agents roster.Roster, pane core.Pane) error {
				err := roster.SetAuto(ctx, agents.Server, pane, args[1] == "on")
				if err != nil {
					return err
				}
				fmt.Printf("Auto-continue is %s for %s.\n", args[1], pane.Name())
				if settings, _ := config.Read(paths.Config()); args[1] == "on" {
					fmt.Printf("It goes on after %s of idleness, at most %d times in a row.\n", settings.Auto.After, settings.Auto.MaxTurns)
				}
				return nil
			})
		},
	}
}
