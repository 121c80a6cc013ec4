package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"tmux-agent-state/cmd/agent-state/internal/roster"
	"tmux-agent-state/core"
	"tmux-agent-state/core/act/input"
)

func (c *commands) sendCommand() *cobra.Command {
	options := driving{commands: c}
	var wait bool
	command := &cobra.Command{
		Use:   "send TARGET[,TARGET…] TEXT|-",
		Short: "Give an agent a prompt, once it is idle",
		Long: `Waits until the agent is idle, pastes the prompt, and returns when the agent has taken it. "-" reads standard input.
Nothing is typed at a dialog, a menu or a draft.

Exit status: 0 taken, 1 refused, 3 a dialog is open, 5 no such agent, 6 typed but not seen to be taken, 124 timeout.
With --wait it goes on as wait does, and prints the answer.`,
		Example: "  agent-state send api 'Run the tests'\n  git diff | agent-state send --wait api,web -",
		RunE: func(command *cobra.Command, args []string) error {
			if len(args) != 2 {
				return errors.New("give an agent and one text in quotes, as in: agent-state send api 'Run the tests'")
			}
			text := args[1]
			if text == "-" {
				read, err := io.ReadAll(io.LimitReader(c.In, input.MaxText+1))
				if err != nil {
					return err
				}
				text = string(read)
			}
			return options.drive(command.OutOrStdout(), args[:1], func(ctx context.Context, agents roster.Roster, r *result) {
				target := agents.Target(r.pane)
				turn, err := target.Send(ctx, text)
				r.Turn = turn
				switch {
				case errors.Is(err, input.ErrUnconfirmed):
					r.fail(fmt.Errorf("%w; to look, run: agent-state focus %s", err, target.ID))
				case err != nil:
					r.fail(fmt.Errorf("nothing was typed: %w", err))
				case wait && turn > 0:
					if pane := options.await(ctx, target, r); r.Exit == 0 {
						r.Text, _ = agents.LastAnswer(pane) // a command may end with none
					}
				default:
					r.Outcome, r.Answer, r.Message = "", "", ""
					r.State, r.Unseen = core.Idle.String(), false
					if turn > 0 {
						r.State, r.Since = core.Working.String(), c.Now().Unix()
					}
				}
			})
		},
	}
	command.Flags().BoolVar(&wait, "wait", false, "wait for the turn to end, and print the answer")
	options.addFlags(command)
	return command
}

func (c *commands) waitCommand() *cobra.Command {
	options := driving{commands: c}
	command := &cobra.Command{
		Use:   "wait TARGET…",
		Short: "Wait until an agent's turn has ended or needs you",
		Long: `Returns when each agent's turn has ended or needs a person. For an idle agent that is at once, with its last outcome.

Exit status: 0 done or ended, 1 an error, 3 blocked, 4 failed, limited or interrupted, 5 gone or crashed, 124 timeout.
With several agents, it is that of the first one named that is not 0.`,
		Example: "  agent-state wait api && agent-state last api\n  agent-state wait --any --timeout 10m api web",
		RunE: func(command *cobra.Command, args []string) error {
			if len(args) == 0 {
				return errors.New("name an agent, as in: agent-state wait api; agent-state list shows them")
			}
			return options.drive(command.OutOrStdout(), args, func(ctx context.Context, agents roster.Roster, r *result) {
				options.await(ctx, agents.Target(r.pane), r)
				if r.Exit == 0 && options.format != "json" {
					r.Text = r.Name + ": " + cmp.Or(string(r.Outcome), "idle")
				}
			})
		},
	}
	command.Flags().BoolVar(&options.first, "any", false, "return when the first of them has")
	options.addFlags(command)
	return command
}

func (c *commands) interruptCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "interrupt TARGET",
		Short: "Stop an agent's turn",
		Args:  cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			return c.withAgent(args[0], func(ctx context.Context, agents roster.Roster, pane core.Pane) error {
				err := agents.Target(pane).Interrupt(ctx)
				if errors.Is(err, input.ErrIdle) {
					fmt.Fprintln(command.OutOrStdout(), pane.Name(), "is idle, so no key was sent.")
					return nil
				}
				return err
			})
		},
	}
}
