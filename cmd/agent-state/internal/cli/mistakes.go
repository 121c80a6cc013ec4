package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"tmux-agent-state/cmd/agent-state/internal/doctor"
	"tmux-agent-state/core/plumbing/config"
)

// warnOfFaults says on standard error why config.toml may not have the effect that it seems to.
func (c *commands) warnOfFaults(settings config.Config, problems []config.Problem) {
	const most = 3
	faults := doctor.ConfigFaults(settings, problems)
	if faults == nil {
		return
	}
	lines := strings.Split(faults.Error(), "\n")
	if len(lines) > most {
		lines = append(lines[:most], fmt.Sprintf("agent-state doctor names %d more", len(lines)-most))
	}
	for _, line := range lines {
		fmt.Fprintln(c.Err, "agent-state:", line)
	}
}

// wantsWarning is false for a command that names the faults itself, or that a shell or tmux runs unasked.
func wantsWarning(command *cobra.Command) bool {
	for command.HasParent() && command.Parent().HasParent() {
		command = command.Parent()
	}
	return !command.Hidden && !slices.Contains([]string{"config", "doctor", "alert", "completion"}, command.Name())
}
