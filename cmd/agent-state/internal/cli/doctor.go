package cli

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"tmux-agent-state/cmd/agent-state/internal/doctor"
	"tmux-agent-state/core"
)

func (c *commands) doctorCommand() *cobra.Command {
	var asJSON bool
	var form string
	command := &cobra.Command{
		Use:   "doctor",
		Short: "Check the install, and say how to mend what is wrong",
		Long:  "Checks tmux, the tabs, each agent, the sound, the config and the log. It changes nothing, and exits with 1 if a check fails.",
		Example: `  agent-state doctor
  agent-state doctor --format json`,
		RunE: func(command *cobra.Command, _ []string) (err error) {
			report := doctor.Examine()
			if asJSON || form == "json" {
				encoder := json.NewEncoder(command.OutOrStdout())
				encoder.SetIndent("", "  ")
				err = encoder.Encode(report)
			} else {
				c.printChecks(command.OutOrStdout(), report.Checks)
			}
			if !report.OK {
				return errors.New("a check has failed; its fix is given with it")
			}
			return err
		},
	}
	addFormatFlag(command, &form, "text", "json")
	command.Flags().BoolVar(&asJSON, "json", false, "the same as --format json")
	return command
}

func (c *commands) printChecks(out io.Writer, checks []doctor.Check) {
	colors := map[doctor.Status]int{doctor.OK: 32, doctor.Warn: 33, doctor.Fail: 31}
	colored := isTerminal(out) && c.Getenv("NO_COLOR") == "" && c.Getenv("TERM") != "dumb"
	for _, check := range checks {
		status := fmt.Sprintf("%-4s", check.Status)
		if colored {
			status = fmt.Sprintf("\x1b[%dm%s\x1b[m", colors[check.Status], status)
		}
		fmt.Fprintf(out, "%s  %-11s  %s\n", status, check.Name, core.StripControls(check.Detail))
		if check.Fix != "" {
			fmt.Fprintf(out, "%17s  %s\n", "fix:", core.StripControls(check.Fix))
		}
	}
}
