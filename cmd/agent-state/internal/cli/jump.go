package cli

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"tmux-agent-state/cmd/agent-state/internal/jump"
	"tmux-agent-state/cmd/agent-state/internal/roster"
	"tmux-agent-state/core"
	"tmux-agent-state/core/keep/errlog"
)

func (c *commands) nextCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "next",
		Short: "Go to the agent that has waited longest (prefix a)",
		Long: `Goes to the agent that has been blocked longest, in any session, and then to those that
finished unseen. Run again, it moves on. With nobody waiting it returns to where you were.`,
		Example: "  agent-state next",
		RunE: func(command *cobra.Command, _ []string) error {
			return c.withClient(command.OutOrStdout(), jump.Next)
		},
	}
}

func (c *commands) focusCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "focus TARGET",
		Short: "Go to one agent",
		Long: `Goes to one agent, and into its buffer if it runs in a Neovim terminal.
From outside tmux, it also raises the terminal's window.

Exit status: 0 done, 1 an error, 5 no such agent.`,
		Example: "  agent-state focus %3\n  agent-state focus api",
		RunE: func(command *cobra.Command, args []string) error {
			focus := func(ctx context.Context, agents roster.Roster, client jump.Client) (core.Pane, error) {
				target, err := findOne(args[0], agents.Find)
				if err != nil {
					return target, err
				}
				err = jump.To(ctx, agents, client, target)
				if c.Pane() == "" {
					if failure := jump.Raise(ctx, client, c.Getenv("PATH")); failure != nil {
						fmt.Fprintln(c.Err, "agent-state:", failure)
						errlog.Error("focus", failure) // a click has no terminal to print on
					}
				}
				return target, err
			}
			return c.withClient(command.OutOrStdout(), focus)
		},
	}
}

// withClient makes a jump, and tells the person why if it did not show them a pane.
func (c *commands) withClient(out io.Writer, move func(context.Context, roster.Roster, jump.Client) (core.Pane, error)) error {
	return c.withRoster(func(ctx context.Context, agents roster.Roster) error {
		client, err := jump.FindClient(ctx, agents.Server)
		if err != nil {
			return err
		}
		target, err := move(ctx, agents.WithOutside().Joined(), client)
		if byKey := c.Getenv("TMUX") != "" && c.Pane() == ""; err != nil && byKey {
			_ = agents.Server.Exec(ctx, agents.Show(client.Name, "agent-state: "+err.Error())) // a key has no terminal to print on
		}
		switch {
		case errors.Is(err, jump.ErrNobodyWaits):
			fmt.Fprintln(out, "No other agent is waiting.")
		case errors.Is(err, jump.ErrNoClient):
			fmt.Fprintf(out, "No client is attached. To see %s, run: %s\n", target.Name(), jump.ClientCommand(target))
		default:
			return err
		}
		return nil
	})
}
