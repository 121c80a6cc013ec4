package cli

import (
	"errors"
	"slices"
	"strings"

	"github.com/spf13/cobra"
)

// addFormatFlag gives a command --format, with its check and its completions. The first choice is the default.
func addFormatFlag(command *cobra.Command, chosen *string, choices ...string) {
	*chosen = choices[0]
	flag := choice{chosen, choices}
	command.Flags().Var(flag, "format", flag.listed())
	_ = command.RegisterFlagCompletionFunc("format", cobra.FixedCompletions(choices, cobra.ShellCompDirectiveNoFileComp))
}

// choice is a flag's value that is one of a few words.
type choice struct {
	chosen  *string
	choices []string
}

func (c choice) String() string { return *c.chosen }

func (c choice) Type() string { return "string" }

func (c choice) Set(word string) error {
	if !slices.Contains(c.choices, word) {
		return errors.New("use " + c.listed())
	}
	*c.chosen = word
	return nil
}

func (c choice) listed() string {
	last := len(c.choices) - 1
	return strings.Join(c.choices[:last], ", ") + " or " + c.choices[last]
}
