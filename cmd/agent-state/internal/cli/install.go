package cli

import (
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"tmux-agent-state/cmd/agent-state/internal/install"
	"tmux-agent-state/core"
)

func (c *commands) installCommand() *cobra.Command {
	options := install.Options{Known: c.Agents.Hookable()}
	command := &cobra.Command{
		Use:   "install",
		Short: "Install or upgrade, and hook the agents that you name",
		Long: `Installs the programs, adds one line to your tmux.conf and applies it to running servers.
It touches only the agents that you name or --found finds, and backs up each file that it changes.
A file that cannot be edited safely is left alone, and you are shown what to add by hand.`,
		Example: `  agent-state install --found
  agent-state install --with-claude --with-codex --dry-run`,
	}
	flags := command.Flags()
	flags.SortFlags = false
	flags.BoolVar(&options.Found, "found", false, "hook the agents that are on this machine")
	flags.BoolVar(&options.All, "all", false, "as --found, and always Claude Code, Codex, Gemini CLI, opencode and pi")
	chosen := c.agentFlags(command, "hook")
	relay := flags.Bool("relay", false, "pass this machine's agents on to a tmux that you reach it from")
	flags.BoolVar(&options.DryRun, "dry-run", false, "show each change as a diff, and make none")
	flags.BoolVar(&options.Migrate, "migrate", false, "take out the shell version's line, and its hooks for the agents named")
	flags.BoolVar(&options.ProgramsOnly, "programs-only", false, "")
	_ = flags.MarkHidden("programs-only") // for agent-state.tmux
	reload := flags.Bool("reload", false, "")
	_ = flags.MarkHidden("reload") // for a heartbeat whose package has been upgraded
	command.RunE = func(command *cobra.Command, _ []string) error {
		options.Chosen = chosen()
		options.Out, options.Err = command.OutOrStdout(), command.ErrOrStderr()
		if *reload {
			return install.Reload(options)
		}
		if *relay && options.DryRun {
			fmt.Fprintln(options.Out, "would set relay in", c.ConfigPath)
		} else if *relay {
			return errors.Join(c.setConfig(options.Out, "relay", "true"), install.Install(options))
		}
		return install.Install(options)
	}
	return command
}

func (c *commands) uninstallCommand() *cobra.Command {
	options := install.Options{Known: c.Agents.Hookable()}
	command := &cobra.Command{
		Use:   "uninstall",
		Short: "Remove the programs and hooks, or only the hooks of the agents that you name",
		Example: `  agent-state uninstall --dry-run
  agent-state uninstall --with-codex
  agent-state uninstall --purge`,
	}
	command.Flags().SortFlags = false
	command.Flags().BoolVar(&options.DryRun, "dry-run", false, "show each change as a diff, and make none")
	command.Flags().BoolVar(&options.Purge, "purge", false, "also remove config.toml, the history, the transcripts, the log and the backups")
	chosen := c.agentFlags(command, "only unhook")
	command.RunE = func(command *cobra.Command, _ []string) error {
		options.Out, options.Err, options.Chosen = command.OutOrStdout(), command.ErrOrStderr(), chosen()
		switch {
		case len(options.Chosen) == 0:
			return install.Uninstall(options)
		case options.Purge:
			return errors.New("--purge removes everything, and --with-… only one agent's hooks; give one of the two")
		}
		return install.Unhook(options)
	}
	return command
}

// agentFlags gives a command a --with flag for each agent, and returns a function for those that were set.
// The help leaves out the flags of agents that have nothing to hook.
func (c *commands) agentFlags(command *cobra.Command, verb string) func() []core.Agent {
	flags, agents := command.Flags(), slices.Clone(c.Agents)
	agents = slices.DeleteFunc(agents, func(agent core.Agent) bool { return !core.PlainName(agent.Name) })
	for _, agent := range agents {
		flags.Bool("with-"+agent.Name, false, verb+" "+agent.Setup.Product)
		flags.Lookup("with-" + agent.Name).Hidden = !agent.Hookable()
	}
	return func() []core.Agent {
		return slices.DeleteFunc(agents, func(agent core.Agent) bool {
			set, _ := flags.GetBool("with-" + agent.Name)
			return !set
		})
	}
}
