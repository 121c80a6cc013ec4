// Package cli holds the commands of agent-state.
package cli

import (
	"cmp"
	"errors"
	"fmt"
	"runtime/debug"

	"github.com/spf13/cobra"

	"tmux-agent-state/cmd/agent-state/internal/app"
)

// commands makes the commands, which take all that is outside them from its App.
type commands struct{ app.App }

// Run runs the command that the arguments name, and returns the exit status. That is never 0 if output was lost.
func Run(world app.App, args []string) int {
	c := &commands{world}
	out := &output{to: c.Out}
	root := c.rootCommand()
	root.SetArgs(args)
	root.SetOut(out)
	root.SetErr(c.Err)
	err := root.Execute()
	status := 0
	if !errors.Is(err, out.err) { // a command may pass on the error of a write
		status = c.exitStatus(err)
	}
	return cmp.Or(status, c.exitStatus(out.failure()))
}

// exitStatus prints an error that has not been told yet, and returns the status for it.
func (c *commands) exitStatus(err error) int {
	if err == nil {
		return 0
	}
	if code, ok := errors.AsType[exitCode](err); ok {
		return int(code)
	}
	fmt.Fprintln(c.Err, "agent-state:", err)
	return 1
}

func (c *commands) rootCommand() *cobra.Command {
	version := c.Version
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
	c.addLangFlag(root)
	cobra.EnableCommandSorting = false
	addGroup(root, "Agents:", c.listCommand(), c.boardCommand(), c.nextCommand(), c.focusCommand(),
		c.replyCommand(), c.newCommand(), c.closeCommand(), c.restoreCommand(),
		c.searchCommand(), c.usageCommand(), c.statsCommand(), c.digestCommand())
	addGroup(root, "Scripts:", c.sendCommand(), c.waitCommand(), c.lastCommand(),
		c.interruptCommand(), c.nameCommand(), c.watchCommand())
	addGroup(root, "Unattended:", c.autoCommand(), c.transcriptCommand())
	addGroup(root, "Alerts:", c.quietCommand(), c.muteCommand(), c.alertCommand(), c.phoneCommand())
	addGroup(root, "Setting up:", c.installCommand(), c.uninstallCommand(), c.demoCommand(), c.configCommand(),
		c.doctorCommand(), c.explainCommand(), c.keysCommand(), c.reopenCommand())
	root.SetFlagErrorFunc(func(command *cobra.Command, err error) error {
		return fmt.Errorf("%w; see %s --help", err, command.CommandPath())
	})
	root.CompletionOptions.SetDefaultShellCompDirective(cobra.ShellCompDirectiveNoFileComp)
	c.addCompletions(root)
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
