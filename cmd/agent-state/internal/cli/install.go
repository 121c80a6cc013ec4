package cli

import (
	"github.com/spf13/cobra"

	"tmux-agent-state/adapters"
	"tmux-agent-state/cmd/agent-state/internal/install"
	"tmux-agent-state/core"
)

func installCommand() *cobra.Command {
	command := &cobra.Command{Use: "install", Short: "Install the programs, and hook the agents that you name", Args: cobra.NoArgs}
	all := command.Flags().Bool("all", false, "hook every agent")
	with := map[string]*bool{}
	for _, agent := range adapters.Native() {
		with[agent.Name] = command.Flags().Bool("with-"+agent.Name, false, "hook "+agent.Setup.Product)
	}
	command.RunE = func(*cobra.Command, []string) error {
		var chosen []core.Agent
		for _, agent := range adapters.Native() {
			if *all || *with[agent.Name] {
				chosen = append(chosen, agent)
			}
		}
		return install.Install(chosen)
	}
	return command
}
