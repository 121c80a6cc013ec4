// Package cli holds the commands of agent-state.
package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"runtime/debug"

	"github.com/spf13/cobra"
)

// Run runs the command that the arguments name, and returns the exit status. That is never 0 if output was lost.
func Run(version string, args []string, stdout *os.File) int {
	out := &output{file: stdout}
	root := rootCommand(version)
	root.SetArgs(args)
	root.SetOut(out)
	err := root.Execute()
	status := 0
	if !errors.Is(err, out.err) { // a command may pass on the error of a write
		status = exitStatus(err)
	}
	return cmp.Or(status, exitStatus(out.failure()))
}

// exitStatus prints an error that has not been told yet, and returns the status for it.
func exitStatus(err error) int {
	if err == nil {
		return 0
	}
	if code, ok := errors.AsType[exitCode](err); ok {
		return int(code)
	}
	fmt.Fprintln(os.Stderr, "agent-state:", err)
	return 1
}

func rootCommand(version string) *cobra.Command {
	if build, ok := debug.ReadBuildInfo(); ok {
		version = cmp.Or(version, build.Main.Version)
	}
	root := &cobra.Command{
		Use:   "agent-state",
		Short: "Shows on tmux's tabs which AI agent needs you",
		Example: `  agent-state install --found  hook the agents that you have
  agent-state demo             see each mark and the board, and hear each sound
  agent-state doctor           find out why nothing shows`,
		Version:       version,
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	addLangFlag(root)
	cobra.EnableCommandSorting = false
	addGroup(root, "Agents:", listCommand(), boardCommand(), nextCommand(), focusCommand(), replyCommand(), restoreCommand(), statsCommand(), digestCommand())
	addGroup(root, "Scripts:", sendCommand(), waitCommand(), lastCommand(), interruptCommand(), nameCommand(), watchCommand())
	addGroup(root, "Unattended:", autoCommand(), transcriptCommand())
	addGroup(root, "Alerts:", quietCommand(), muteCommand(), alertCommand())
	addGroup(root, "Setting up:", installCommand(), uninstallCommand(), demoCommand(), configCommand(), doctorCommand(), explainCommand(), keysCommand(), reopenCommand())
	root.SetFlagErrorFunc(func(command *cobra.Command, err error) error {
		return fmt.Errorf("%w; see %s --help", err, command.CommandPath())
	})
	root.CompletionOptions.SetDefaultShellCompDirective(cobra.ShellCompDirectiveNoFileComp)
	addCompletions(root)
	return root
}

func addGroup(root *cobra.Command, title string, commands ...*cobra.Command) {
	root.AddGroup(&cobra.Group{ID: title, Title: title})
	for _, command := range commands {
		command.GroupID = title
	}
	root.AddCommand(commands...)
}

// exitCode ends a command that has said all there is to say.
type exitCode int

func (c exitCode) Error() string { return fmt.Sprint("exit status ", int(c)) }
