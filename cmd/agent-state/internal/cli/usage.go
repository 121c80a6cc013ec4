package cli

import (
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"tmux-agent-state/cmd/agent-state/internal/format"
	"tmux-agent-state/cmd/agent-state/internal/roster"
	"tmux-agent-state/core"
	"tmux-agent-state/core/observe/plans"
	"tmux-agent-state/core/plumbing/lang"
)

func (c *commands) usageCommand() *cobra.Command {
	var form string
	command := &cobra.Command{
		Use:   "usage",
		Short: "Show how much of each plan is used, and when it resets",
		Long: `Shows each limit of your subscriptions, as the agents last noted it on this machine. No provider is asked.
Figures come with an agent's next answer. Claude Code needs its hooks for this.`,
		Example: "  agent-state usage\n  agent-state usage --format json",
		RunE: func(command *cobra.Command, _ []string) error {
			agents, _ := c.readRoster() // with no server, the agents' usual folders still have figures
			windows := agents.Plans(&plans.Reader{})
			if form == "json" {
				return format.JSON(command.OutOrStdout(), usageJSON(windows, c.Now()))
			}
			fmt.Fprintln(command.OutOrStdout(), strings.Join(usageLines(agents, windows, c.Now()), "\n"))
			return nil
		},
	}
	addFormatFlag(command, &form, "text", "json")
	return command
}

// listedPlan is a window in the JSON of usage. It is a promise: fields may be added, but none may change.
type listedPlan struct {
	// Agent is the kind of agent, such as claude.
	Agent string `json:"agent"`
	// WindowMinutes is the length of the window.
	WindowMinutes int `json:"window_minutes"`
	// UsedPercent is how much of it is used.
	UsedPercent float64 `json:"used_percent"`
	// ResetsAt is when it resets, in Unix seconds.
	ResetsAt int64 `json:"resets_at"`
	// SeenAt is when the agent was given the figure, in Unix seconds.
	SeenAt int64 `json:"seen_at"`
	// Limit is the limit's name, which is empty for a plan's main limit.
	Limit string `json:"limit"`
	// Folder is the agent's folder, which counts as one account.
	Folder string `json:"folder"`
}

// usageJSON leaves out a window that has reset: nothing is known of the one that follows it.
func usageJSON(windows []core.PlanWindow, now time.Time) map[string][]listedPlan {
	listed := []listedPlan{}
	for _, w := range windows {
		if w.Current(now) {
			listed = append(listed, listedPlan{w.Agent, w.Minutes, w.Percent, w.ResetsAt, w.SeenAt, w.Limit, w.Folder})
		}
	}
	return map[string][]listedPlan{"plans": listed}
}

func usageLines(agents roster.Roster, windows []core.PlanWindow, now time.Time) []string {
	if len(windows) == 0 {
		return []string{
			lang.Text("No agent has noted how much of its plan is used."),
			lang.Text("Figures come with the next answer on a subscription. Claude Code also needs agent-state install --with-claude, and a restart."),
		}
	}
	rows := [][]string{lang.Texts("AGENT", "LIMIT", "USED", "RESETS", "SEEN")}
	for _, window := range windows {
		used, resets := fmt.Sprintf("%d%%", int(window.Percent)), ""
		switch at := time.Unix(window.ResetsAt, 0).In(now.Location()); {
		case !window.Current(now):
			used, resets = "-", lang.Text("has reset")
		case window.ResetsAt != 0:
			resets = lang.Textf("%s, in %s", window.ResetTime(lang.Textf, now), format.Span(at.Sub(now)))
		}
		seen := lang.Textf("%s ago", format.Span(now.Sub(time.Unix(window.SeenAt, 0))))
		rows = append(rows, []string{agents.PlanName(window, windows), window.Name(), used, resets, seen})
	}
	return format.Table(rows)
}
