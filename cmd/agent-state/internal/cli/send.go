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
	options := driving{commands: c, awaitsStart: true}
	var wait bool
	command := &cobra.Command{
		Use:   "send TARGET[,TARGET…] TEXT|-",
		Short: "Give an agent a prompt, once it is idle",
		Long: `Waits until the agent is idle, pastes the prompt, and returns when the agent has taken it. "-" reads standard input.
Nothing is typed at a dialog, a menu or a draft.
With --now, an agent that works gets the prompt at once, in its own queue. The agent decides when its model reads it.

Exit status: 0 taken, 1 refused, 3 a dialog is open, 4 the turn that it waited for was interrupted, 5 no such agent,
6 typed but not seen to be taken, 124 timeout.
With --wait it goes on as wait does, and prints the answer to this prompt. If that has none, the status is 4.`,
		Example: "  agent-state send api 'Run the tests'\n  git diff | agent-state send --wait api,web -",
		RunE: func(command *cobra.Command, args []string) error {
			text, err := c.promptText(args[1])
			if err != nil {
				return err
			}
			return options.drive(command.OutOrStdout(), args[:1], func(ctx context.Context, agents roster.Roster, r *result) {
				options.send(ctx, agents, r, text, wait)
			})
		},
	}
	command.Flags().BoolVar(&options.isCommand, "command", false, "let TEXT be a slash command with arguments")
	command.Flags().BoolVar(&options.midTurn, "now", false, "do not wait for a turn to end: hand TEXT to the agent's own queue")
	command.Flags().BoolVar(&wait, "wait", false, "wait for the turn to end, and print the answer")
	options.addFlags(command)
	return command
}

// promptText returns an argument, or for "-" standard input.
func (c *commands) promptText(argument string) (string, error) {
	if argument != "-" {
		return argument, nil
	}
	read, err := io.ReadAll(io.LimitReader(c.In, input.MaxText+1))
	return string(read), err
}

// send gives one agent a prompt, and notes how it went.
func (d *driving) send(ctx context.Context, agents roster.Roster, r *result, text string, wait bool) {
	target := agents.Target(r.pane)
	target.Command = d.isCommand
	var sent input.Sent
	var err error
	if r.pane.Turn == 0 && (d.metStart || d.timeout > 0) {
		err = target.AwaitStart(ctx)
	}
	switch {
	case err != nil:
	case d.midTurn:
		sent, err = target.SendBusy(ctx, text)
	default:
		sent, err = target.Send(ctx, text)
	}
	r.Turn = sent.Turn.Number
	switch {
	case errors.Is(err, input.ErrUnconfirmed):
		r.fail(fmt.Errorf("%w; to look, run: agent-state focus %s", err, target.ID))
	case err != nil:
		r.fail(fmt.Errorf("nothing was typed: %w", err))
	default:
		d.afterSent(ctx, agents, r, sent, wait)
	}
}

// afterSent notes how an agent stands that has taken a prompt, or with wait how it has answered.
func (d *driving) afterSent(ctx context.Context, agents roster.Roster, r *result, sent input.Sent, wait bool) {
	r.Turn = sent.Turn.Number
	switch {
	case wait && r.Turn > 0:
		d.awaitAnswer(ctx, agents, r, sent)
	case sent.Queued && r.pane.State() == core.Working: // its turn goes on
	default:
		r.Outcome, r.Answer, r.Message = "", "", ""
		r.State, r.Unseen = core.Idle.String(), false
		if r.Turn > 0 {
			r.State, r.Since = core.Working.String(), d.Now().Unix()
		}
	}
}

// awaitAnswer waits for the end of a prompt's turn, and notes the answer to that prompt.
func (d *driving) awaitAnswer(ctx context.Context, agents roster.Roster, r *result, sent input.Sent) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	target := agents.Target(r.pane)
	answer := agents.Follow(ctx, target, sent)
	ended := d.await(ctx, target, r)
	if r.Exit != 0 {
		return
	}
	var text string
	err := input.ErrGone
	if ended.Owner == sent.Turn.Launch {
		text, err = answer(ended)
	}
	r.Text, r.Answer = text, core.SanitizeLine(text)
	switch {
	case errors.Is(err, roster.ErrOutOfReach):
		fmt.Fprintf(d.Err, "agent-state: %s: %v; agent-state transcript prints what the pane shows\n", r.Name, err)
	case err != nil:
		r.fail(err)
	}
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
	options := driving{commands: c, timeout: patience}
	command := &cobra.Command{
		Use:   "interrupt TARGET…",
		Short: "Stop an agent's turn",
		Long: `Stops the turn with the agent's own key for that. An idle agent is sent nothing.

Exit status: 0 stopped or idle, 1 refused or not stopped, 5 no such agent.`,
		Example: "  agent-state interrupt api\n  agent-state interrupt api web",
		RunE: func(command *cobra.Command, args []string) error {
			return options.drive(command.OutOrStdout(), args, interrupt)
		},
	}
	addFormatFlag(command, &options.format, "text", "json")
	return command
}

// interrupt stops one agent's turn, and notes how it went.
func interrupt(ctx context.Context, agents roster.Roster, r *result) {
	target := agents.Target(r.pane)
	switch err := target.Interrupt(ctx); {
	case errors.Is(err, input.ErrIdle):
		r.Text = r.Name + ": it is idle, so no key was sent."
	case err != nil:
		r.fail(err)
		r.Exit = statusOf(err)
	default:
		if seen, err := target.Capture(ctx); err == nil {
			r.describe(seen.Pane)
		}
	}
}
