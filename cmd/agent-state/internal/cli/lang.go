package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"tmux-agent-state/core/plumbing/lang"
)

// addLangFlag gives every command --lang. Before one runs, it sets the language and names any mistake in the config.
func (c *commands) addLangFlag(root *cobra.Command) {
	root.PersistentFlags().StringVar(&c.Lang, "lang", "",
		"the `LANGUAGE` of the board, lists and alerts: "+strings.Join(lang.Names(), " or "))
	_ = root.RegisterFlagCompletionFunc("lang", cobra.FixedCompletions(lang.Names(), cobra.ShellCompDirectiveNoFileComp))
	root.PersistentPreRunE = func(command *cobra.Command, _ []string) error {
		_, err := lang.Named(c.Lang)
		if err != nil {
			return err
		}
		if wantsWarning(command) { // a bad setting stops no command
			c.warnOfFaults(c.Config, c.Problems)
		}
		lang.Use(c.Language())
		return nil
	}
}
