package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"tmux-agent-state/adapters"
	"tmux-agent-state/cmd/agent-state/internal/install"
	"tmux-agent-state/core/paths"
)

func installCommand() *cobra.Command {
	options := install.Options{Known: adapters.Current().Hookable()}
	command := &cobra.Command{
		Use:   "install",
		Short: "Install or upgrade, and hook the agents that you name",
		Long: `Installs the programs, adds one line to your tmux.conf and applies it to running servers.
It touches only the agents that you name, and backs up each file that it changes.
A file that cannot be edited safely is left alone, and you are shown what to add by hand.`,
		Example: `  agent-state install --all
  agent-state install --with-claude --with-codex --dry-run`,
		Args: cobra.NoArgs,
	}
	flags := command.Flags()
	flags.SortFlags = false
	all := flags.Bool("all", false, "hook every agent below")
	with := map[string]*bool{}
	for _, agent := range options.Known {
		with[agent.Name] = flags.Bool("with-"+agent.Name, false, "hook "+agent.Setup.Product)
	}
	relay := flags.Bool("relay", false, "pass this machine's agents on to a tmux that you reach it from")
	flags.BoolVar(&options.DryRun, "dry-run", false, "show each change as a diff, and make none")
	flags.BoolVar(&options.Migrate, "migrate", false, "take out the shell version's line, and its hooks for the agents named")
	flags.BoolVar(&options.ProgramsOnly, "programs-only", false, "")
	_ = flags.MarkHidden("programs-only") // for agent-state.tmux
	command.RunE = func(command *cobra.Command, _ []string) error {
		for _, agent := range options.Known {
			if *all || *with[agent.Name] {
				options.Chosen = append(options.Chosen, agent)
			}
		}
		options.Out, options.Err = command.OutOrStdout(), command.ErrOrStderr()
		if *relay && options.DryRun {
			fmt.Fprintln(options.Out, "would set relay in", paths.Config())
		} else if *relay {
			return errors.Join(setConfig("relay", "true"), install.Install(options))
		}
		return install.Install(options)
	}
	return command
}

func uninstallCommand() *cobra.Command {
	options := install.Options{Known: adapters.Current().Hookable()}
	command := &cobra.Command{
		Use:   "uninstall",
		Short: "Remove the programs and hooks, also from running servers",
		Example: `  agent-state uninstall --dry-run
  agent-state uninstall --purge`,
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			options.Out, options.Err = command.OutOrStdout(), command.ErrOrStderr()
			return install.Uninstall(options)
		},
	}
	command.Flags().BoolVar(&options.DryRun, "dry-run", false, "show each change as a diff, and make none")
	command.Flags().BoolVar(&options.Purge, "purge", false, "also remove config.toml, the history, the transcripts, the log and the backups")
	return command
}
