package cli

import (
	"context"
	"regexp"
	"strings"

	"github.com/spf13/cobra"

	"tmux-agent-state/adapters"
	"tmux-agent-state/cmd/agent-state/internal/roster"
)

// addCompletions has a shell offer agents where a command's usage line names one, and the values of flags.
func addCompletions(command *cobra.Command) {
	if words := strings.Fields(command.Use); len(words) > 1 && (strings.Contains(words[1], "TARGET") || strings.Contains(words[1], "PANE")) {
		command.ValidArgsFunction = func(_ *cobra.Command, args []string, _ string) (offers []string, _ cobra.ShellCompDirective) {
			if len(args) == 0 || strings.HasSuffix(words[1], "…") {
				offers = runningAgents()
			} else if len(args) == 1 && strings.Contains(command.Use, "on|off") {
				offers = []string{"on", "off"}
			}
			return offers, cobra.ShellCompDirectiveNoFileComp
		}
	}
	offer := func(flag string, values ...string) {
		_ = command.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(values, cobra.ShellCompDirectiveNoFileComp)) // it fails where there is no such flag
	}
	if flag := command.Flags().Lookup("format"); flag != nil {
		offer("format", regexp.MustCompile(`, | or `).Split(flag.Usage, -1)...)
	}
	offer("since", "1h", "12h", "1d", "7d")
	offer("timeout", "30s", "5m", "1h")
	_ = command.RegisterFlagCompletionFunc("agent", func(*cobra.Command, []string, string) (names []string, _ cobra.ShellCompDirective) {
		for _, agent := range adapters.Current() {
			names = append(names, agent.Name)
		}
		return names, cobra.ShellCompDirectiveDefault
	})
	for _, below := range command.Commands() {
		addCompletions(below)
	}
}

// runningAgents returns each agent's name with a description, or its pane where a shell would not take the name as one word.
func runningAgents() (offers []string) {
	plain := regexp.MustCompile(`^[\pL\pN][\pL\pN_.@%+-]*$`)
	_ = withRoster(func(_ context.Context, agents roster.Roster) error { // with no server there is nothing to offer
		for _, pane := range agents.Agents {
			name := pane.Name()
			if !plain.MatchString(name) {
				name = pane.ID
			}
			offers = append(offers, name+"\t"+pane.Who()+", "+string(pane.Mark()))
		}
		return nil
	})
	return offers
}
