package cli

import (
	"context"
	"fmt"
	"io"
	"strings"

	"tmux-agent-state/core"
	"tmux-agent-state/core/act/input"
)

// dialogJSON and answeredJSON are what reply prints. They are a promise.
type dialogJSON struct {
	// Pane is the pane's id, such as %3.
	Pane string `json:"pane"`
	// Dialog is the dialog's id, for --dialog. It is opaque, and the same as in list, watch and alerts.
	Dialog string `json:"dialog"`
	// Text is the request.
	Text string `json:"text"`
	// Whole says whether that is surely all of it.
	Whole bool `json:"whole"`
	// Options are the dialog's options.
	Options []optionJSON `json:"options"`
}

type optionJSON struct {
	// Number is the number that chooses it.
	Number int `json:"number"`
	// Label is the agent's own words for it.
	Label string `json:"label"`
	// Kind is "allow" (this request, once), "always" (more than this request, such as a rule, a mode or trust in a folder),
	// "deny", "choice" (an answer to a question), "check" (a box to tick) or "text" (it takes your own words). Any yes in words
	// that we do not know counts as "always".
	Kind core.OptionKind `json:"kind"`
}

type answeredJSON struct {
	dialogJSON
	// Answered are the numbers that were chosen. The field is there only after an answer.
	Answered []int `json:"answered"`
}

func dialogOf(prompt input.Prompt) dialogJSON {
	dialog := dialogJSON{Pane: prompt.Pane.ID, Dialog: prompt.ID(), Text: prompt.Request, Whole: prompt.Whole}
	for i, option := range prompt.Options {
		dialog.Options = append(dialog.Options, optionJSON{Number: i + 1, Label: core.Visible(option.Label), Kind: option.Kind})
	}
	return dialog
}

// printPrompt prints a dialog, which then counts as seen by this caller.
func printPrompt(ctx context.Context, out io.Writer, target input.Target, prompt input.Prompt) error {
	advice := fmt.Sprintf("To answer: agent-state reply %s N", prompt.Pane.ID)
	if !prompt.Whole {
		advice = fmt.Sprintf("This may not be the whole request, so from here it can only be denied: agent-state reply %[1]s N\n"+
			"To read all of it, go to the pane: agent-state focus %[1]s", prompt.Pane.ID)
	}
	request := strings.ReplaceAll(prompt.Request, "\n", "\n  ")
	_, err := fmt.Fprintf(out, "%s asks:\n\n  %s\n\n  %s\n\n%s\n", prompt.Name(), request, strings.Join(prompt.Labels(), "\n  "), advice)
	if err != nil {
		return err
	}
	return target.NoteShown(ctx, prompt, input.ThisCaller())
}
