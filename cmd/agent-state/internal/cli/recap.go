package cli

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"tmux-agent-state/cmd/agent-state/internal/format"
	"tmux-agent-state/cmd/agent-state/internal/recap"
	"tmux-agent-state/core/keep/history"
	"tmux-agent-state/core/plumbing/lang"
)

func (c *commands) statsCommand() *cobra.Command {
	const short = "Show by project how often and how long agents waited for you"
	stats := func(past recap.Past, _ int) []string { return past.Stats() }
	return c.recapCommand("stats", short, "7d", stats, recap.Past.StatsJSON)
}

func (c *commands) digestCommand() *cobra.Command {
	const short = "Say what waits, what failed, and what each agent did"
	return c.recapCommand("digest", short, "12h", recap.Past.Digest, recap.Past.DigestJSON)
}

// teller puts the past into lines for a terminal of some width, which is 0 for a pipe or a file.
type teller func(past recap.Past, width int) []string

func (c *commands) recapCommand(name, short, since string, tell teller, data func(recap.Past) any) *cobra.Command {
	var form string
	command := &cobra.Command{
		Use:     name,
		Short:   short,
		Example: fmt.Sprintf("  agent-state %s\n  agent-state %[1]s --since 1d --format json", name),
		Args:    cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			out := command.OutOrStdout()
			past, err := c.readPast(since)
			if err != nil {
				return err
			}
			if form == "json" {
				return format.JSON(out, data(past))
			}
			fmt.Fprintln(out, strings.Join(tell(past, terminalWidth(out)), "\n"))
			if !past.Recording {
				file := c.Path(c.ConfigPath)
				fmt.Fprintln(out, lang.Textf("Nothing is being recorded: %s has history = false.", file))
			}
			return nil
		},
	}
	command.Flags().StringVar(&since, "since", since, "how far to look back, such as 90m, 4h or 7d")
	addFormatFlag(command, &form, "text", "json")
	return command
}

func (c *commands) readPast(since string) (recap.Past, error) {
	period, err := time.ParseDuration(since)
	if days, inDays := strings.CutSuffix(since, "d"); inDays {
		var count uint64
		count, err = strconv.ParseUint(days, 10, 16)
		period = time.Duration(count) * format.Day
	}
	if err != nil || period <= 0 {
		return recap.Past{}, fmt.Errorf("--since %q is not a length of time: write it like 90m, 4h or 7d", since)
	}
	past := recap.Past{Period: since, Recording: c.Config.History, Home: c.Getenv("HOME")}
	agents, _ := c.readRoster() // with no server, nothing still waits
	past.Server, past.Agents = agents.Server.PID, agents.Agents
	past.Entries, err = history.Read()
	if err != nil {
		return past, fmt.Errorf("read the history: %w", err)
	}
	past.Now = c.Now()
	past.From = past.Now.Add(-period)
	return past, nil
}
