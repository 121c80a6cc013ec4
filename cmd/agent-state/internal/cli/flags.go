package cli

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"tmux-agent-state/core/plumbing/config"
)

// addFormatFlag gives a command --format, with its check and its completions. The first choice is the default.
func addFormatFlag(command *cobra.Command, chosen *string, choices ...string) {
	*chosen = choices[0]
	command.Flags().Var(choice{chosen, choices}, "format", "how to print: "+oneOf(choices))
	_ = command.RegisterFlagCompletionFunc("format", cobra.FixedCompletions(choices, cobra.ShellCompDirectiveNoFileComp))
}

// choice is a flag's value that is one of a few words.
type choice struct {
	chosen  *string
	choices []string
}

func (c choice) String() string { return *c.chosen }

func (c choice) Type() string { return "FORMAT" }

func (c choice) Set(word string) error {
	if !slices.Contains(c.choices, word) {
		return fmt.Errorf("there is no format %q; use %s", word, oneOf(c.choices))
	}
	*c.chosen = word
	return nil
}

func oneOf(words []string) string {
	last := len(words) - 1
	if last == 0 {
		return words[0]
	}
	return strings.Join(words[:last], ", ") + " or " + words[last]
}

// duration is a flag's value that is a length of time.
type duration struct {
	length *time.Duration
	typed  string
}

func (d *duration) String() string { return d.typed }

func (d *duration) Type() string { return "DURATION" }

func (d *duration) Set(text string) (err error) {
	d.typed = text
	*d.length, err = config.ParseDuration(text)
	return err
}
