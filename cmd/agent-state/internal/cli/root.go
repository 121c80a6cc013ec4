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
	root.SetArgs(markTexts(root, args))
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
	return statusOf(err)
}

func (c *commands) rootCommand() *cobra.Command {
	version := c.Version
	if build, ok := debug.ReadBuildInfo(); ok {
		version = cmp.Or(version, build.Main.Version)
	}
	root := &cobra.Command{
		Use:   "agent-state",
		Short: "Shows on tmux's tabs which AI agent needs you",
		Long:  grammar,
		Example: `  agent-state install --found  hook the agents that you have
  agent-state demo             see each mark and the board, and hear each sound
  agent-state doctor           find out why nothing shows`,
		Version:       version,
		SilenceUsage:  true,
		SilenceErrors: true,
		RunE:          showHelp,
	}
	c.addLangFlag(root)
	cobra.EnableCommandSorting = false
	addGroup(root, "See your agents:", c.listCommand(), c.boardCommand(), c.nextCommand(), c.focusCommand(), c.nameCommand())
	addGroup(root, "Answer and steer them:", c.replyCommand(), c.sendCommand(), c.interruptCommand())
	addGroup(root, "Start, end and bring back:", c.newCommand(), c.closeCommand(), c.restoreCommand())
	addGroup(root, "Script, or leave overnight:", c.waitCommand(), c.lastCommand(), c.watchCommand(), c.autoCommand())
	addGroup(root, "Look back:", c.digestCommand(), c.searchCommand(), c.transcriptCommand(), c.statsCommand(), c.usageCommand())
	addGroup(root, "Choose your alerts:", c.quietCommand(), c.muteCommand(), c.alertCommand(), c.phoneCommand())
	addGroup(root, "Set up:", c.installCommand(), c.uninstallCommand(), c.demoCommand(), c.configCommand(), completionCommand())
	const trouble = "Find out what is wrong:"
	addGroup(root, trouble, c.doctorCommand(), c.explainCommand(), c.keysCommand(), c.reopenCommand())
	root.SetHelpCommand(helpCommand())
	root.SetHelpCommandGroupID(trouble)
	root.SetFlagErrorFunc(flagMistake)
	checkByUsage(root)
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
