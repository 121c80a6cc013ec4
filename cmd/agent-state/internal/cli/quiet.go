package cli

import (
	"context"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"tmux-agent-state/cmd/agent-state/internal/format"
	"tmux-agent-state/cmd/agent-state/internal/roster"
	"tmux-agent-state/core"
	"tmux-agent-state/core/decide/alert"
	"tmux-agent-state/core/keep/store"
	"tmux-agent-state/core/plumbing/config"
	"tmux-agent-state/core/plumbing/stream"
	"tmux-agent-state/tmux"
)

func (c *commands) quietCommand() *cobra.Command {
	var form string
	command := &cobra.Command{
		Use:   "quiet [on|off|DURATION|TIME]",
		Short: "Hold all alerts, while the dots go on",
		Long: `Holds the alerts of this tmux server on every channel, while the dots go on.
When quiet ends, one summary tells of what still needs you.
TIME is a time of day, such as 07:00. With no argument, it says whether quiet is on.`,
		Example:   "  agent-state quiet 30m\n  agent-state quiet on\n  agent-state quiet 07:00\n  agent-state quiet off",
		ValidArgs: []string{"on", "off", "30m", "1h"},
		RunE: func(command *cobra.Command, args []string) error {
			now := c.Now()
			quiet, err := c.runQuiet(args, core.At(now))
			if err != nil {
				return err
			}
			if form == "json" {
				return format.JSON(command.OutOrStdout(), quietOf(quiet, now))
			}
			fmt.Fprintln(command.OutOrStdout(), describeQuiet(quiet, now))
			return nil
		},
	}
	addFormatFlag(command, &form, "text", "json")
	return command
}

// quietJSON is what quiet prints. It is a promise.
type quietJSON struct {
	// Quiet says whether alerts are held.
	Quiet bool `json:"quiet"`
	// Until is when that ends, in Unix seconds, or 0 if no end is set.
	Until int64 `json:"until"`
}

func quietOf(quiet alert.Quiet, now time.Time) quietJSON {
	listed := quietJSON{Quiet: quiet.On(core.At(now))}
	if left := quiet.Left(core.At(now)); left > 0 {
		listed.Until = now.Add(left).Unix()
	}
	return listed
}

func (c *commands) runQuiet(args []string, now core.UnixMicro) (alert.Quiet, error) {
	var quiet alert.Quiet
	if len(args) > 0 {
		var err error
		quiet, err = parseQuiet(args[0], now)
		if err != nil {
			return "", err
		}
	}
	err := c.withRoster(func(ctx context.Context, agents roster.Roster) error {
		if len(args) == 0 {
			quiet = alert.Quiet(agents.Quiet)
			return nil
		}
		if err := agents.Server.Exec(ctx, tmux.SetGlobal(store.QuietOption, string(quiet))); err != nil {
			return err
		}
		return stream.Send(agents.Server, stream.Call{Kind: stream.Reread}) // the heartbeat keeps the time, and sends the summary
	})
	return quiet, err
}

func parseQuiet(arg string, now core.UnixMicro) (alert.Quiet, error) {
	until, isTimeOfDay := nextTimeOfDay(arg, now.Time())
	if isTimeOfDay {
		return alert.QuietFor(until.Sub(now.Time()), now), nil
	}
	switch length, err := config.ParseDuration(arg); {
	case arg == "on":
		return alert.QuietOn, nil
	case arg == "off":
		return alert.QuietOff, nil
	case err == nil && length > 0:
		return alert.QuietFor(length, now), nil
	case config.MeantDuration(arg) != "":
		return "", err
	}
	return "", fmt.Errorf("quiet takes on, off, a length of time such as 30m or 1h30m, or a time of day such as 07:00, not %q", arg)
}

func describeQuiet(quiet alert.Quiet, now time.Time) string {
	left := quiet.Left(core.At(now))
	switch {
	case left >= 24*time.Hour:
		return "Quiet is on until " + now.Add(left).Format("15:04 on 2 January") + "."
	case left > 0:
		return fmt.Sprintf("Quiet is on until %s.", now.Add(left).Format("15:04"))
	case quiet.On(core.At(now)):
		return "Quiet is on. End it with: agent-state quiet off"
	}
	return "Quiet is off."
}
