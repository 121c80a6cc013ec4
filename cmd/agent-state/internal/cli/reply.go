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

	"tmux-agent-state/cmd/agent-state/internal/format"
	"tmux-agent-state/cmd/agent-state/internal/roster"
	"tmux-agent-state/core"
	"tmux-agent-state/core/act/input"
)

// textWaits is how long a reply's text waits for the agent to be idle, and keysTake how long any other reply may take.
const (
	textWaits = 10 * time.Minute
	keysTake  = time.Minute
)

// replying is one run of reply.
type replying struct {
	out     io.Writer
	target  input.Target
	caller  input.Caller
	format  string
	numbers []int
	// text is nil without --text.
	text *string
}

func (c *commands) replyCommand() *cobra.Command {
	var text string
	r := replying{caller: input.ThisCaller()}
	command := &cobra.Command{
		Use:   "reply TARGET [N[,N…]]",
		Short: "Answer an agent's dialog without going there",
		Long: `With no N, prints the whole request and its options. With N, chooses that option and checks that the dialog went away.
Several numbers tick those boxes and no others.

A denial always works. Any other option needs the whole request, and a dialog that you have seen: one that --dialog names,
or that reply, wait or send --wait has printed in this terminal. Otherwise reply prints the dialog, sends nothing and exits with 1.

With --text, an option that takes text gets the words in the dialog. After any other option they are sent as
the next prompt, once the agent is idle.

Exit status: 0 printed or answered, 1 no dialog or refused, 5 the target fits no agent and no pane.`,
		Example: "  agent-state reply %3\n  agent-state reply %3 1\n  agent-state reply %3 4 --text 'Use the staging database'",
		RunE: func(command *cobra.Command, args []string) error {
			if command.Flags().Changed("text") {
				r.text = &text
			}
			if command.Flags().Changed("dialog") && r.caller.Dialog == "" {
				return errors.New("nothing was sent: --dialog is empty; it takes the id that reply --format json or list gives")
			}
			if err := r.parse(args); err != nil {
				return err
			}
			return c.withRoster(func(ctx context.Context, agents roster.Roster) error {
				pane, err := findOne(args[0], agents.Find)
				if errors.Is(err, core.ErrUnknown) && agents.HasPane(args[0]) { // its agent is suspended or dead, which is a refusal
					return errors.New(err.Error())
				}
				if err != nil {
					return err
				}
				r.out, r.target = command.OutOrStdout(), agents.Target(pane)
				if err := r.run(context.WithoutCancel(ctx)); err != nil {
					return fmt.Errorf("%w; to look, run: agent-state focus %s", err, pane.ID)
				}
				return nil
			})
		},
	}
	command.Flags().StringVar(&text, "text", "", "a `TEXT` to go with the option, such as an answer or a reason")
	command.Flags().StringVar(&r.caller.Dialog, "dialog", "", "answer only the dialog with this `ID`")
	addFormatFlag(command, &r.format, "text", "json")
	return command
}

func (r *replying) parse(args []string) error {
	switch {
	case r.text != nil && (len(args) == 1 || strings.Contains(args[1], ",")):
		return errors.New("--text needs the number of an option; to see them, run: agent-state reply " + args[0])
	case len(args) == 1:
		return nil
	}
	for word := range strings.SplitSeq(args[1], ",") {
		number, err := strconv.Atoi(strings.TrimSpace(word))
		if err != nil {
			return fmt.Errorf("nothing was sent: %q is not the number of an option; to see them, run: agent-state reply %s", word, args[0])
		}
		r.numbers = append(r.numbers, number)
	}
	return nil
}

func (r *replying) run(ctx context.Context) error {
	limit := keysTake
	if r.text != nil {
		limit = textWaits
	}
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	prompt, err := r.target.Dialog(ctx)
	if err != nil {
		return fmt.Errorf("nothing was sent: %w", err)
	}
	if r.numbers == nil {
		return r.print(ctx, prompt)
	}
	if err := prompt.Allows(r.caller, r.numbers); err != nil {
		// A late answer is not shown the next dialog, or else the same answer without --dialog would approve that.
		if errors.Is(err, input.ErrUnseen) {
			err = errors.Join(r.print(ctx, prompt), err)
		}
		return fmt.Errorf("nothing was sent: %w", err)
	}
	next, err := r.answer(ctx, prompt)
	if err != nil {
		return err
	}
	if r.format == "json" {
		return format.JSON(r.out, answeredJSON{dialogOf(prompt), r.numbers})
	}
	r.tellAnswered(prompt)
	if next == nil {
		return nil
	}
	fmt.Fprintln(r.out)
	return r.print(ctx, *next)
}

// answer returns the dialog that follows at once, if one does.
func (r *replying) answer(ctx context.Context, prompt input.Prompt) (*input.Prompt, error) {
	if r.text == nil {
		return r.target.Choose(ctx, prompt, r.numbers...)
	}
	if err := r.target.ChooseWithText(ctx, prompt, r.numbers[0], *r.text); err != nil {
		return nil, err
	}
	if next, err := r.target.Dialog(ctx); err == nil {
		return &next, nil
	}
	return nil, nil
}

func (r *replying) tellAnswered(prompt input.Prompt) {
	var chosen []string
	for _, number := range r.numbers {
		chosen = append(chosen, fmt.Sprintf("%d. %s", number, core.Visible(prompt.Options[number-1].Label)))
	}
	inField := r.text != nil && prompt.Options[r.numbers[0]-1].Field
	if inField {
		fmt.Fprintf(r.out, "Answered %s with your text\n", prompt.Name())
	} else {
		fmt.Fprintf(r.out, "Answered %s: %s\n", prompt.Name(), strings.Join(chosen, ", "))
	}
	if r.text != nil && !inField {
		fmt.Fprintln(r.out, "Sent your text as the next prompt")
	}
	fmt.Fprintln(r.out, "It had asked:", prompt.Summary())
}

func (r *replying) print(ctx context.Context, prompt input.Prompt) error {
	if r.format != "json" {
		return printPrompt(ctx, r.out, r.target, prompt)
	}
	if err := format.JSON(r.out, dialogOf(prompt)); err != nil {
		return err
	}
	return r.target.NoteShown(ctx, prompt, r.caller)
}
