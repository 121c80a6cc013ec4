package cli

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"syscall"

	"github.com/spf13/cobra"

	"tmux-agent-state/core/paths"
)

func alertCommand() *cobra.Command {
	alert := &cobra.Command{
		Use:     "alert",
		Short:   "Try your alerts",
		Example: "  agent-state alert test",
		Args:    cobra.NoArgs,
		RunE:    func(command *cobra.Command, _ []string) error { return command.Help() },
	}
	alert.AddCommand(&cobra.Command{
		Use:   "test",
		Short: "Send a sample alert, and say how each channel did",
		Long: `Send a sample alert through every channel that is on, and say how each one did.
It is sent even while quiet is on.`,
		Example: "  agent-state alert test",
		Args:    cobra.NoArgs,
		RunE:    testAlert,
	})
	return alert
}

// testAlert starts agent-alert as a hook does, with no terminal, so that what works here works for a real alert.
func testAlert(command *cobra.Command, _ []string) error {
	server, _, err := reachAlerts()
	if err != nil {
		return err
	}
	sender := exec.Command(paths.Program("agent-alert"), "--test", os.Getenv("TMUX_PANE"))
	sender.Dir, sender.Env, sender.SysProcAttr = "/", server.Environ(), &syscall.SysProcAttr{Setsid: true}
	sender.Stdout, sender.Stderr = command.OutOrStdout(), command.ErrOrStderr()
	var failed *exec.ExitError
	if err := sender.Run(); errors.As(err, &failed) {
		return fmt.Errorf("not every channel works; the settings are in %s", paths.Config())
	} else if err != nil {
		return fmt.Errorf("start agent-alert (install again): %w", err)
	}
	return nil
}
