package cli

import (
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/cobra"
)

// addCompletions has a shell offer the arguments that a command's usage line names, and the values of flags.
func (c *commands) addCompletions(command *cobra.Command) {
	if words, _ := usageWords(command); len(words) > 0 && strings.Contains(words[0], "TARGET") {
		command.ValidArgsFunction = func(_ *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
			return c.nextArguments(words, args), cobra.ShellCompDirectiveNoFileComp
		}
	}
	offer := func(flag string, values ...string) {
		_ = command.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(values, cobra.ShellCompDirectiveNoFileComp)) // it fails where there is no such flag
	}
	offer("since", "1h", "12h", "1d", "7d")
	offer("timeout", "30s", "5m", "1h")
	_ = command.RegisterFlagCompletionFunc("agent", func(*cobra.Command, []string, string) (names []string, _ cobra.ShellCompDirective) {
		for _, agent := range c.Agents {
			names = append(names, agent.Name)
		}
		return names, cobra.ShellCompDirectiveDefault
	})
	_ = command.RegisterFlagCompletionFunc("screen", cobra.FixedCompletions(nil, cobra.ShellCompDirectiveDefault)) // a file
	for _, below := range command.Commands() {
		c.addCompletions(below)
	}
}

// nextArguments returns what may follow the arguments so far, by the words of a usage line whose first is an agent.
func (c *commands) nextArguments(words, args []string) []string {
	var onOff []string
	if strings.Contains(words[len(words)-1], "on|off") {
		onOff = []string{"on", "off"}
	}
	switch {
	case len(args) > 0 && slices.Contains(onOff, args[len(args)-1]):
		return nil
	case len(args) == 0 && !isOptional(words[0]):
		return c.runningAgents()
	case len(args) == 0 || isRepeated(words[0]):
		return append(c.runningAgents(), onOff...)
	case len(args) == 1:
		return onOff
	}
	return nil
}

// runningAgents returns each agent's name with a description, or its pane where a shell would not take the name as one word.
func (c *commands) runningAgents() (offers []string) {
	plain := regexp.MustCompile(`^[\pL\pN][\pL\pN_.@%+-]*$`)
	agents, _ := c.readRoster() // with no server there is nothing to offer
	for _, pane := range agents.Agents {
		name := pane.Name()
		if !plain.MatchString(name) {
			name = pane.ID
		}
		offers = append(offers, name+"\t"+pane.Who()+", "+string(pane.Mark()))
	}
	return offers
}
