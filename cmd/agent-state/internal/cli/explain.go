package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"tmux-agent-state/cmd/agent-state/internal/doctor"
	"tmux-agent-state/core"
	"tmux-agent-state/core/store"
)

func explainCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "explain [PANE]",
		Short: "Say why a pane shows what it shows, and what became of its alert",
		Long:  "Says why a pane shows what it shows. PANE is a name from agent-state list, or any tmux target; without one it is this pane.",
		Example: `  agent-state explain %3
  agent-state explain work:2`,
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(_ *cobra.Command, args []string) error {
			target, err := paneArgument(args)
			if err != nil {
				return err
			}
			server, _ := store.Current()
			facts, err := doctor.Explain(server, target)
			for _, fact := range facts {
				fmt.Printf("%-12s %s\n", fact.Name, core.StripControls(fact.Text))
			}
			return err
		},
	}
}
