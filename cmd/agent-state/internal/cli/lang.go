package cli

import (
	"cmp"
	"strings"

	"github.com/spf13/cobra"

	"tmux-agent-state/core/plumbing/config"
	"tmux-agent-state/core/plumbing/lang"
	"tmux-agent-state/core/plumbing/paths"
)

// addLangFlag gives every command --lang. Before one runs, it sets the language and names any mistake in the config.
func addLangFlag(root *cobra.Command) {
	flag := root.PersistentFlags().String("lang", "", "language of the board, lists and alerts: "+strings.Join(lang.Names(), " or "))
	_ = root.RegisterFlagCompletionFunc("lang", cobra.FixedCompletions(lang.Names(), cobra.ShellCompDirectiveNoFileComp))
	root.PersistentPreRunE = func(command *cobra.Command, _ []string) error {
		_, err := lang.Named(*flag)
		if err != nil {
			return err
		}
		settings, problems := config.Read(paths.Config())
		if wantsWarning(command) { // a bad setting stops no command
			warnOfFaults(settings, problems)
		}
		lang.Use(lang.Choose(cmp.Or(*flag, settings.Lang)))
		return nil
	}
}
