package cli

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"tmux-agent-state/cmd/agent-state/internal/restore"
	"tmux-agent-state/cmd/agent-state/internal/roster"
	"tmux-agent-state/core"
	"tmux-agent-state/core/saved"
	"tmux-agent-state/tmux"
)

func restoreCommand() *cobra.Command {
	var dryRun, forget bool
	command := &cobra.Command{
		Use:   "restore",
		Short: "Reopen the agents that were lost with tmux, or have crashed",
		Long: `Starts each of them in its own conversation, folder and tmux session. No prompt is sent.
The exit status is 1 if one cannot come back.`,
		Example: "  agent-state restore --dry-run\n  agent-state restore",
		Args:    cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			return withRoster(func(ctx context.Context, agents roster.Roster) error {
				ended, err := restore.Ended(ctx, agents.Server)
				if err != nil {
					return err
				}
				if len(ended) == 0 {
					fmt.Println("There is no agent to restore.")
					return nil
				}
				return restoreAll(agents.Server, ended, dryRun, forget)
			})
		},
	}
	command.Flags().BoolVar(&dryRun, "dry-run", false, "show each agent and its command, and start none")
	command.Flags().BoolVar(&forget, "forget", false, "forget the agents, and start none")
	command.MarkFlagsMutuallyExclusive("dry-run", "forget")
	return command
}

func restoreAll(server tmux.Server, ended []saved.Agent, dryRun, forget bool) (failure error) {
	ctx, cancel := context.WithTimeout(context.Background(), time.Duration(1+len(ended))*15*time.Second)
	defer cancel()
	var panes []string
	for _, agent := range ended {
		who := fmt.Sprintf("%s (%s)", agent.Name(), core.SanitizeLine(agent.Agent))
		line, err := restore.Command(agent)
		switch {
		case forget:
			if err := agent.Forget(); err != nil {
				return err
			}
			fmt.Printf("Forgot %s.\n", who)
			continue
		case dryRun && err == nil:
			fmt.Printf("Would reopen %s: %s\n", who, line)
		case err == nil:
			var pane string
			if pane, err = restore.Reopen(ctx, server, agent); err == nil {
				panes = append(panes, pane)
				fmt.Printf("Reopened %s in %s: %s\n", who, pane, line)
			}
		}
		if err != nil && !errors.Is(err, restore.ErrOpen) {
			fmt.Printf("Cannot reopen %s: %v.\n", who, err)
			failure = exitCode(1)
		}
	}
	if len(panes) > 0 {
		restore.AwaitStart(ctx, server, panes...)
	}
	return failure
}
