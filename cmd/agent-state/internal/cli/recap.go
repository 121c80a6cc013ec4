package cli

import (
	"fmt"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/charmbracelet/x/term"
	"github.com/spf13/cobra"

	"tmux-agent-state/cmd/agent-state/internal/format"
	"tmux-agent-state/cmd/agent-state/internal/recap"
	"tmux-agent-state/core/config"
	"tmux-agent-state/core/history"
	"tmux-agent-state/core/lang"
	"tmux-agent-state/core/paths"
)

func statsCommand() *cobra.Command {
	return recapCommand("stats", "Show by project how often and how long agents waited for you", "7d", recap.Past.Stats, recap.Past.StatsJSON)
}

func digestCommand() *cobra.Command {
	digest := func(past recap.Past) []string {
		width, _, _ := term.GetSize(os.Stdout.Fd())
		return past.Digest(width)
	}
	return recapCommand("digest", "Say what failed, what waits, and what each agent did", "12h", digest, recap.Past.DigestJSON)
}

func recapCommand(name, short, since string, tell func(recap.Past) []string, data func(recap.Past) any) *cobra.Command {
	var form string
	command := &cobra.Command{
		Use:     name,
		Short:   short,
		Example: fmt.Sprintf("  agent-state %s\n  agent-state %[1]s --since 1d --format json", name),
		Args:    cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			past, err := readPast(since)
			if err != nil {
				return err
			}
			if form == "json" {
				return format.JSON(os.Stdout, data(past))
			}
			fmt.Println(strings.Join(tell(past), "\n"))
			if !past.Recording {
				fmt.Println(lang.Textf("Nothing is being recorded: %s has history = false.", format.Path(paths.Config())))
			}
			return nil
		},
	}
	command.Flags().StringVar(&since, "since", since, "how far to look back, such as 90m, 4h or 7d")
	addFormatFlag(command, &form, "text", "json")
	return command
}

func readPast(since string) (recap.Past, error) {
	period, err := time.ParseDuration(since)
	if days, inDays := strings.CutSuffix(since, "d"); inDays {
		var count uint64
		count, err = strconv.ParseUint(days, 10, 16)
		period = time.Duration(count) * format.Day
	}
	if err != nil || period <= 0 {
		return recap.Past{}, fmt.Errorf("--since %q is not a length of time: write it like 90m, 4h or 7d", since)
	}
	settings, _ := config.Read(paths.Config())
	past := recap.Past{Period: since, Recording: settings.History}
	agents, _ := readRoster() // with no server, nothing still waits
	past.Server, past.Agents = agents.Server.PID, agents.Agents
	if past.Entries, err = history.Read(); err != nil {
		return past, fmt.Errorf("read the history: %w", err)
	}
	past.Now = time.Now()
	past.From = past.Now.Add(-period)
	return past, nil
}
