package cli

import (
	"cmp"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"tmux-agent-state/core/config"
	"tmux-agent-state/core/lang"
	"tmux-agent-state/core/paths"
)

// addLangFlag gives every command --lang, and sets the language before one runs.
func addLangFlag(root *cobra.Command) {
	flag := root.PersistentFlags().String("lang", "", "language of the board, lists and alerts: "+strings.Join(lang.Names(), " or "))
	_ = root.RegisterFlagCompletionFunc("lang", cobra.FixedCompletions(lang.Names(), cobra.ShellCompDirectiveNoFileComp))
	root.PersistentPreRunE = func(*cobra.Command, []string) error {
		settings, _ := config.Read(paths.Config())
		name := cmp.Or(*flag, settings.Lang)
		if _, err := lang.Named(name); err != nil && *flag != "" {
			return err
		} else if err != nil { // a bad setting must not stop the command that mends it
			fmt.Fprintf(os.Stderr, "agent-state: lang in %s: %v\n", paths.Config(), err)
		}
		lang.Use(lang.Choose(name))
		return nil
	}
}
