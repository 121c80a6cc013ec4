package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"tmux-agent-state/cmd/agent-state/internal/launch"
	"tmux-agent-state/core/act/input"
)

func (c *commands) newCommand() *cobra.Command {
	options := driving{commands: c}
	var request launch.Request
	var wait bool
	command := &cobra.Command{
		Use:   "new KIND [PROMPT|-] [-- AGENT'S FLAGS]",
		Short: "Start an agent in a new window, and give it a prompt",
		Long: `KIND is an agent that is installed, such as claude or codex.
Opens a window without going there, prints its pane's id, and has your shell start the agent.
Once that is ready, it gets the prompt as with send. "-" reads standard input.
A first question, such as whether to trust the folder, is printed and left open. The prompt is then not given.

The exit status is that of send.`,
		Example: "  agent-state new claude --name api --dir ~/api 'Run the tests'\n  agent-state new codex --wait 'Review the diff' -- --sandbox read-only",
		ValidArgsFunction: func(_ *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
			if len(args) > 0 {
				return nil, cobra.ShellCompDirectiveNoFileComp
			}
			return launch.Installed(c.App), cobra.ShellCompDirectiveNoFileComp
		},
		RunE: func(command *cobra.Command, args []string) (err error) {
			if dash := command.ArgsLenAtDash(); dash >= 0 {
				args, request.Flags = args[:dash], args[dash:]
			}
			request.Kind = args[0]
			if len(args) == 2 {
				request.Prompt, err = c.promptText(args[1])
				if err == nil && request.Prompt == "" {
					err = input.ErrEmpty
				}
			}
			if err != nil {
				return err
			}
			return options.start(command.OutOrStdout(), request, wait)
		},
	}
	command.Flags().StringVar(&request.Name, "name", "", "the `NAME` by which it is shown and can be targeted")
	command.Flags().StringVar(&request.Dir, "dir", "", "its `FOLDER`, if not the current one")
	command.Flags().BoolVar(&wait, "wait", false, "wait for the turn to end, and print the answer")
	_ = command.MarkFlagDirname("dir")
	options.addFlags(command)
	return command
}

// start starts an agent, and tells how it went as send does.
func (d *driving) start(out io.Writer, request launch.Request, wait bool) error {
	ctx, cancel := context.WithTimeout(context.Background(), cmp.Or(d.timeout, 1<<62))
	defer cancel()
	if d.format != "json" {
		request.Opened = func(pane string) { fmt.Fprintln(out, pane) }
	}
	started, failure := launch.Start(ctx, d.App, request)
	if started.Pane.ID == "" {
		return failure
	}
	agents, err := d.readRoster()
	if err != nil {
		return errors.Join(failure, err)
	}
	pane, err := agents.Find(started.Pane.ID)
	if err != nil {
		pane = started.Pane
	}
	r := &result{}
	r.Pane, r.Name = pane.ID, pane.Name()
	r.describe(pane)
	switch {
	case failure != nil:
		r.fail(failure)
	case request.Prompt != "":
		d.afterSent(ctx, agents, r, started.Sent, wait)
	}
	if errors.Is(failure, input.ErrDialog) && d.format != "json" {
		printBlocked(out, agents.Target(pane), r)
	}
	return d.print(out, agents, []*result{r})
}
