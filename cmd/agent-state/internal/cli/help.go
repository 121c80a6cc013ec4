package cli

import (
	"fmt"

	"github.com/spf13/cobra"
)

const grammar = `Shows on tmux's tabs which AI agent needs you, and lets you answer it from anywhere.

A TARGET is an agent's pane (%3), place (main:2), name, window or kind, as agent-state list shows them,
or else its number on the strip and the board (2, or '#2'). It must fit one agent.
In a list of targets, commas or spaces divide them. If one fits no agent, nothing is done to any.
A DURATION has its units, s, m, h or d: 90s, 1h30m, 7d.
A command that prints data takes --format json. Put -- before a text that looks like a flag.

` + exitStatuses

func showHelp(command *cobra.Command, _ []string) error { return command.Help() }

func helpCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "help [COMMAND…]",
		Short:   "Say how a command is used",
		Example: "  agent-state help send",
		Args:    checkArguments,
		ValidArgsFunction: func(command *cobra.Command, args []string, _ string) (names []string, _ cobra.ShellCompDirective) {
			parent, _, _ := command.Root().Find(args)
			for _, below := range parent.Commands() {
				if below.IsAvailableCommand() {
					names = append(names, below.Name())
				}
			}
			return names, cobra.ShellCompDirectiveNoFileComp
		},
		RunE: func(command *cobra.Command, args []string) error {
			topic, rest, _ := command.Root().Find(args)
			if len(rest) > 0 && topic.HasSubCommands() {
				return unknownCommand(topic, rest[0])
			}
			topic.InitDefaultHelpFlag()
			topic.InitDefaultVersionFlag()
			return topic.Help()
		},
	}
}

func completionCommand() *cobra.Command {
	var bare bool
	shells := []string{"bash", "zsh", "fish", "powershell"}
	command := &cobra.Command{
		Use:   "completion SHELL",
		Short: "Print the script with which a shell completes commands and agents",
		Long:  "Prints the completion script for " + oneOf(shells) + ". Load it from the shell's start-up file.\nbash needs the bash-completion package, and zsh needs compinit.",
		Example: `  agent-state completion fish | source
  eval "$(agent-state completion bash)"
  source <(agent-state completion zsh)`,
		ValidArgs: shells,
		RunE: func(command *cobra.Command, args []string) error {
			root, out := command.Root(), command.OutOrStdout()
			switch shell := args[0]; {
			case shell == "bash":
				return root.GenBashCompletionV2(out, !bare)
			case shell == "fish":
				return root.GenFishCompletion(out, !bare)
			case shell == "zsh" && bare:
				return root.GenZshCompletionNoDesc(out)
			case shell == "zsh":
				return root.GenZshCompletion(out)
			case shell == "powershell" && bare:
				return root.GenPowerShellCompletion(out)
			case shell == "powershell":
				return root.GenPowerShellCompletionWithDesc(out)
			}
			return fmt.Errorf("there are no completions for %q; use %s", args[0], oneOf(shells))
		},
	}
	command.Flags().BoolVar(&bare, "no-descriptions", false, "offer the words alone")
	return command
}
