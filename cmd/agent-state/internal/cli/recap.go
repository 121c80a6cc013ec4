package cli

import (
	"fmt"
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
	const long = "Reads the history, and shows for each project how often its agents waited for you, and for how long."
	stats := func(past recap.Past, _ int) []string { return past.Stats() }
	return c.recapCommand("stats", short, long, "7d", stats, recap.Past.StatsJSON)
}

func (c *commands) digestCommand() *cobra.Command {
	const short = "Say what waits, what failed, and what each agent did"
	const long = "Reads the history, and says what waits for you now, what failed, and what each agent did. It is for when you come back."
	return c.recapCommand("digest", short, long, "12h", recap.Past.Digest, recap.Past.DigestJSON)
}

// teller puts the past into lines for a terminal of some width, which is 0 for a pipe or a file.
type teller func(past recap.Past, width int) []string

func (c *commands) recapCommand(name, short, long, usual string, tell teller, data func(recap.Past) any) *cobra.Command {
	var form string
	since := &duration{length: new(time.Duration)}
	_ = since.Set(usual)
	command := &cobra.Command{
		Use:     name,
		Short:   short,
		Long:    long + "\nIt needs no tmux server. With history = false in config.toml, nothing new is recorded.",
		Example: fmt.Sprintf("  agent-state %s\n  agent-state %[1]s --since 1d --format json", name),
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
	command.Flags().Var(since, "since", "how far to look back, such as 90m, 4h or 7d")
	addFormatFlag(command, &form, "text", "json")
	return command
}

func (c *commands) readPast(since *duration) (recap.Past, error) {
	if *since.length == 0 {
		return recap.Past{}, fmt.Errorf("--since: %q is not a length of time; write it like 90m, 4h or 7d", since)
	}
	past := recap.Past{Period: since.typed, Recording: c.Config.History, Home: c.Getenv("HOME")}
	agents, _ := c.readRoster() // with no server, nothing still waits
	past.Server, past.Agents = agents.Server.PID, agents.Agents
	entries, err := history.Read()
	if err != nil {
		return past, fmt.Errorf("read the history: %w", err)
	}
	past.Entries, past.Now = entries, c.Now()
	past.From = past.Now.Add(-*since.length)
	return past, nil
}
