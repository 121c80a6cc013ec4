package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"tmux-agent-state/cmd/agent-state/internal/format"
	"tmux-agent-state/cmd/agent-state/internal/roster"
	"tmux-agent-state/core"
	"tmux-agent-state/core/act/autoprompt"
)

type autoOptions struct {
	*commands
	prompt, file, until, format string
	flags                       *pflag.FlagSet
}

func (c *commands) autoCommand() *cobra.Command {
	options := autoOptions{commands: c}
	command := &cobra.Command{
		Use:   "auto TARGET [on|off]",
		Short: "Keep an agent going while you are away",
		Long: `Once the agent has been idle for auto.after, it is sent a text that is fixed when you switch this on.
That is --prompt or --file, or else your own auto.md beside config.toml, or else "continue".
Nothing is typed at a dialog or a draft, after a question, or after you have interrupted the agent.
It stops after auto.max_turns prompts, and ends with the conversation. With neither on nor off, it says how it stands.

Exit status: 0 done, 1 refused, 5 no such agent.`,
		Example: "  agent-state auto api on\n" +
			"  agent-state auto api on --prompt 'Take the next item in TODO.md' --until 07:00\n" +
			"  agent-state auto api",
		RunE: options.run,
	}
	options.flags = command.Flags()
	options.flags.StringVar(&options.prompt, "prompt", "", "the `TEXT` to send")
	options.flags.StringVar(&options.file, "file", "", "a `FILE` that holds the text, which is read once, now")
	options.flags.StringVar(&options.until, "until", "", "the `TIME` of day at which to end, such as 07:00")
	addFormatFlag(command, &options.format, "text", "json")
	return command
}

func (o *autoOptions) run(command *cobra.Command, args []string) error {
	on := len(args) == 2 && args[1] == "on"
	off := len(args) == 2 && args[1] == "off"
	switch {
	case !on && !off && len(args) != 1:
		return errors.New("give one agent, and on or off to switch, as in: agent-state auto api on")
	case !on && (o.flags.Changed("prompt") || o.flags.Changed("file") || o.flags.Changed("until")):
		return errors.New("--prompt, --file and --until go with on, as in: agent-state auto api on --until 07:00")
	}
	return o.withAgent(args[0], func(ctx context.Context, agents roster.Roster, pane core.Pane) error {
		var text autoprompt.Text
		var err error
		if on {
			text, err = o.switchOn(ctx, agents, pane)
		} else if off {
			err = roster.StopAuto(ctx, agents.Server, pane)
		}
		if err != nil {
			return fmt.Errorf("auto-continue was not switched %s: %w", args[1], err)
		}
		status, err := o.readAutoStatus(ctx, agents.Server, pane)
		if err != nil {
			return err
		}
		if o.format == "json" {
			return format.JSON(command.OutOrStdout(), status)
		}
		said := status.String()
		if on {
			said += autoAdvice(pane, text)
		}
		_, err = fmt.Fprint(command.OutOrStdout(), said)
		return err
	})
}

func (o *autoOptions) switchOn(ctx context.Context, agents roster.Roster, pane core.Pane) (autoprompt.Text, error) {
	text, err := o.text()
	if err != nil {
		return text, err
	}
	var until core.UnixMicro
	if o.flags.Changed("until") {
		next, ok := nextTimeOfDay(o.until, o.Now())
		if !ok {
			return text, fmt.Errorf("--until takes a time of day such as 07:00, not %q", o.until)
		}
		until = core.At(next)
	}
	return text, agents.StartAuto(ctx, pane, text, until)
}

func (o *autoOptions) text() (autoprompt.Text, error) {
	switch {
	case o.flags.Changed("prompt") && o.flags.Changed("file"):
		return autoprompt.Text{}, errors.New("give --prompt or --file, not both")
	case o.flags.Changed("prompt"):
		return autoprompt.NewText(o.prompt)
	case o.flags.Changed("file"):
		return autoprompt.ReadText(o.file)
	}
	return autoprompt.DefaultText()
}
