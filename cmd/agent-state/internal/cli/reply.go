package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"tmux-agent-state/cmd/agent-state/internal/roster"
	"tmux-agent-state/core"
	"tmux-agent-state/core/act/input"
)

// textWaits is how long a reply's text waits for the agent to be idle.
const textWaits = 10 * time.Minute

func (c *commands) replyCommand() *cobra.Command {
	var text string
	command := &cobra.Command{
		Use:   "reply PANE|NAME [N [--text TEXT]]",
		Short: "Answer an agent's dialog without going there",
		Long: `With no N, prints the dialog and its options. With N, chooses that option and checks that the dialog went away.
Read the options first: their numbers vary, and one may switch off all prompts.
Nothing is sent if there is no dialog that agent-state recognises, or if it is not the one last printed.
With --text, an option that takes text gets the words in the dialog. After any other option they are sent as
the next prompt, once the agent is idle.`,
		Example: "  agent-state reply %3\n  agent-state reply %3 1\n  agent-state reply %3 4 --text 'Use the staging database'",
		RunE: func(command *cobra.Command, args []string) error {
			if len(args) != 1 && len(args) != 2 {
				return errors.New("name one agent, as in: agent-state reply %3; agent-state list shows them")
			}
			var words *string
			if command.Flags().Changed("text") {
				if len(args) == 1 {
					return errors.New("--text needs the number of an option; to see them, run: agent-state reply " + args[0])
				}
				words = &text
			}
			return c.withAgent(args[0], func(ctx context.Context, agents roster.Roster, pane core.Pane) error {
				if err := replyTo(ctx, command.OutOrStdout(), agents.Target(pane), args[1:], words); err != nil {
					return fmt.Errorf("%w; to look, run: agent-state focus %s", err, pane.ID)
				}
				return nil
			})
		},
	}
	command.Flags().StringVar(&text, "text", "", "words to go with the option, such as an answer or a reason")
	return command
}

func replyTo(ctx context.Context, out io.Writer, target input.Target, choice []string, text *string) error {
	prompt, err := target.Dialog(ctx)
	if err != nil {
		return fmt.Errorf("nothing was sent: %w", err)
	}
	if len(choice) == 0 {
		return printPrompt(ctx, out, target, prompt)
	}
	number, err := strconv.Atoi(choice[0])
	if err != nil {
		return fmt.Errorf("nothing was sent: %q is not the number of an option", choice[0])
	}
	if prompt.ShownHash != "" && prompt.ShownHash != prompt.Hash() {
		return errors.Join(printPrompt(ctx, out, target, prompt), fmt.Errorf("nothing was sent: %w", input.ErrChanged))
	}
	if text != nil {
		return replyInWords(ctx, out, target, prompt, number, *text)
	}
	next, err := target.Choose(ctx, prompt, number)
	if err != nil {
		return err
	}
	_, options := prompt.Lines()
	fmt.Fprintf(out, "Answered %s: %s\n", prompt.Name(), options[number-1])
	if next == nil {
		_ = target.NoteShown(ctx, "") // the answer may have closed the pane
		return nil
	}
	fmt.Fprintln(out)
	return printPrompt(ctx, out, target, *next)
}

func replyInWords(ctx context.Context, out io.Writer, target input.Target, prompt input.Prompt, number int, text string) error {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), textWaits)
	defer cancel()
	if err := target.ChooseWithText(ctx, prompt, number, text); err != nil {
		return err
	}
	if _, options := prompt.Lines(); prompt.Options[number-1].Field {
		fmt.Fprintf(out, "Answered %s with your text\n", prompt.Name())
	} else {
		fmt.Fprintf(out, "Answered %s: %s\nSent your text as the next prompt\n", prompt.Name(), options[number-1])
	}
	next, err := target.Dialog(ctx)
	if err != nil {
		_ = target.NoteShown(ctx, "") // the answer may have closed the pane
		return nil
	}
	fmt.Fprintln(out)
	return printPrompt(ctx, out, target, next)
}

func printPrompt(ctx context.Context, out io.Writer, target input.Target, prompt input.Prompt) error {
	text, options := prompt.Lines()
	fmt.Fprintf(out, "%s asks:\n\n  %s\n\n  %s\n\nTo answer: agent-state reply %s N\n",
		prompt.Name(), strings.Join(text, "\n  "), strings.Join(options, "\n  "), prompt.Pane.ID)
	return target.NoteShown(ctx, prompt.Hash())
}
