package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"tmux-agent-state/cmd/agent-state/internal/doctor"
	"tmux-agent-state/cmd/agent-state/internal/format"
	"tmux-agent-state/core"
)

func (c *commands) explainCommand() *cobra.Command {
	var agent, screen, title, form string
	command := &cobra.Command{
		Use:   "explain [TARGET]",
		Short: "Say why a pane shows what it shows, or try an agent's description on it",
		Long: `Says why a pane shows what it shows.
With --agent, it tries that description on the pane or on a saved screen, and says which patterns match.
` + anyPane + `

Exit status: 0 explained, 1 an error, 5 no such pane.`,
		Example: `  agent-state explain %3
  agent-state explain %3 --agent myagent.toml
  agent-state explain --agent myagent --screen saved.txt`,
		RunE: func(command *cobra.Command, args []string) error {
			var facts []doctor.Fact
			var err error
			switch {
			case screen != "" && (agent == "" || len(args) > 0), title != "" && screen == "":
				return errors.New("--screen takes the place of a pane and needs --agent, and --title needs --screen, as in: " +
					"agent-state explain --agent myagent --screen saved.txt")
			case screen != "":
				facts, err = doctor.TryOnFile(agent, screen, title)
			default:
				facts, err = c.explainPane(args, agent)
			}
			if form == "json" && len(facts) > 0 {
				return errors.Join(err, format.JSON(command.OutOrStdout(), factsOf(facts)))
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
	command.Flags().StringVar(&agent, "agent", "", "try this `DESCRIPTION`: an agent's name, or a .toml file")
	command.Flags().StringVar(&screen, "screen", "", "try it on this `FILE`, saved by tmux capture-pane -p, in place of a pane")
	command.Flags().StringVar(&title, "title", "", "the pane's `TITLE` that goes with --screen")
	addFormatFlag(command, &form, "text", "json")
	return command
}

func (c *commands) explainPane(args []string, description string) ([]doctor.Fact, error) {
	_, panes, err := c.panesOf(args)
	switch {
	case err != nil:
		return nil, err
	case len(panes) > 1:
		return nil, notAList(args[0])
	case description != "":
		return doctor.TryOnPane(description, c.Server, panes[0].ID)
	}
	return doctor.Explain(c.Server, panes[0].ID)
}

// factJSON is a line of explain. Its fields are a promise, but their words are for people.
type factJSON struct {
	// Name is the line's name.
	Name string `json:"name"`
	// Text is what it says. Its wording may change.
	Text string `json:"text"`
}

func factsOf(facts []doctor.Fact) map[string][]factJSON {
	var listed []factJSON
	for _, fact := range facts {
		listed = append(listed, factJSON{fact.Name, fact.Text})
	}
	return map[string][]factJSON{"facts": listed}
}
