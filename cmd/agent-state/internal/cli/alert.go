package cli

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"tmux-agent-state/cmd/agent-state/internal/roster"
)

func (c *commands) alertCommand() *cobra.Command {
	alert := &cobra.Command{
		Use:     "alert",
		Short:   "Try your alerts",
		Long:    "Tries your alerts. Which channels are on is set in the [alerts] and [sound] tables of config.toml.",
		Example: "  agent-state alert test",
		RunE:    showHelp,
	}
	alert.AddCommand(&cobra.Command{
		Use:   "test",
		Short: "Send a sample alert, and say how each channel did",
		Long: `Sends a sample alert through every channel that is on, and says how each one did.
It is sent even while quiet is on.`,
		Example: "  agent-state alert test",
		RunE:    c.testAlert,
	})
	return alert
}

// testAlert starts agent-alert as the heartbeat does, with no terminal, so that what works here works for a real alert.
func (c *commands) testAlert(command *cobra.Command, _ []string) error {
	return c.withRoster(func(_ context.Context, agents roster.Roster) error {
		var complaint strings.Builder
		sender := exec.Command(c.Program("agent-alert"), "--test", c.Pane(), c.Lang)
		sender.Dir, sender.Env, sender.SysProcAttr = "/", agents.Server.Environ(), &syscall.SysProcAttr{Setsid: true}
		sender.Stdout, sender.Stderr = command.OutOrStdout(), &complaint
		if err := sender.Run(); complaint.Len() > 0 {
			return errors.New(strings.TrimSpace(strings.TrimPrefix(complaint.String(), "agent-alert:")))
		} else if err != nil {
			return fmt.Errorf("start agent-alert (install again): %w", err)
		}
		return nil
	})
}
