package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"tmux-agent-state/cmd/agent-state/internal/doctor"
	"tmux-agent-state/core"
)

func (c *commands) explainCommand() *cobra.Command {
	var agent, screen, title string
	command := &cobra.Command{
		Use:   "explain [PANE]",
		Short: "Say why a pane shows what it shows, or try an agent's description on it",
		Long: `Says why a pane shows what it shows. PANE is a name from agent-state list, or any tmux target; without one it is this pane.
With --agent, it tries that description on the pane or on a saved screen, and says which patterns match.`,
		Example: `  agent-state explain %3
  agent-state explain %3 --agent myagent.toml
  agent-state explain --agent myagent --screen saved.txt`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			var facts []doctor.Fact
			server := c.Server
			target, err := c.paneArgument(args)
			switch {
			case screen != "" && (agent == "" || len(args) > 0), title != "" && screen == "":
				return errors.New("--screen takes the place of a pane and needs --agent, and --title needs --screen")
			case screen != "":
				facts, err = doctor.TryOnFile(agent, screen, title)
			case err != nil:
			case agent != "":
				facts, err = doctor.TryOnPane(agent, server, target)
			default:
				facts, err = doctor.Explain(server, target)
			}
			width := 12
			for _, fact := range facts {
				width = max(width, len(fact.Name))
			}
			for _, fact := range facts {
				fmt.Fprintf(command.OutOrStdout(), "%-*s %s\n", width, fact.Name, core.StripControls(fact.Text))
			}
			return err
		},
	}
	command.Flags().StringVar(&agent, "agent", "", "try this description: an agent's name, or a .toml file")
	command.Flags().StringVar(&screen, "screen", "", "try it on this file, saved by tmux capture-pane -p, in place of a pane")
	command.Flags().StringVar(&title, "title", "", "the pane's title that goes with --screen")
	return command
}
