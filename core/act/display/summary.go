package display

import (
	"strconv"
	"strings"

	"tmux-agent-state/core"
	"tmux-agent-state/core/keep/store"
	"tmux-agent-state/tmux"
)

// allowWake lets the next hooks of agents.conf wake the heartbeat again.
func allowWake() []tmux.Command {
	return []tmux.Command{{"set-environment", "-gu", "AGENT_STATE_WOKEN"}, {"set-environment", "-gu", "AGENT_STATE_TITLED"}}
}

type windowRow struct {
	ID string `tmux:"window_id"`
}

// Query returns the commands whose answer Refresh and ReadStrip need. The heartbeat must run them in the step that reads the panes.
func Query() []tmux.Command {
	staleMarks := tmux.Command{"list-windows", "-a", "-f", "#{E:@agent_mark_stale}", "-F", tmux.Format[windowRow]()}
	return append(allowWake(), staleMarks, QueryTroubles(), tmux.Print[summaryRow](), tmux.Print[tabsRow](), tmux.Print[stripRow](), ShowMarks())
}

// Refresh returns the lines that bring the marks, the summary and the prepared tabs up to date. There are none if they are.
func Refresh(printed string, panes []core.Pane) [][]tmux.Command {
	lines := append(prepareTabs(tmux.Row[tabsRow](printed)), setSummary(tmux.Row[summaryRow](printed), core.Summarize(panes))...)
	for _, window := range tmux.Rows[windowRow](printed) {
		lines = append(lines, []tmux.Command{store.SetMark(window.ID)})
	}
	return lines
}

// summaryRow holds the options from which agents.conf draws @agent_summary. Each is empty when it has nothing to say.
// A format could not count a pane once when several sessions show it.
type summaryRow struct {
	Blocked string `tmux:"@agent_sum_blocked"`
	Failed  string `tmux:"@agent_sum_failed"`
	Working string `tmux:"@agent_sum_working"`
	Unseen  string `tmux:"@agent_sum_unseen"`
	Since   string `tmux:"@agent_sum_since"`
	Name    string `tmux:"@agent_sum_name"`
}

func setSummary(shown summaryRow, summary core.Summary) [][]tmux.Command {
	const maxName = 20
	name := []rune(summary.First)
	if len(name) > maxName {
		name = append(name[:maxName-1], '…')
	}
	count := func(n int) string { return strings.TrimLeft(strconv.Itoa(n), "0") }
	wanted := summaryRow{
		Blocked: count(summary.Blocked), Failed: count(summary.Failed), Working: count(summary.Working), Unseen: count(summary.Unseen),
		Since: count(int(summary.Since)), Name: strings.ReplaceAll(string(name), "#", "##"), // the status line would obey "#[…]"
	}
	if wanted == shown {
		return nil
	}
	return [][]tmux.Command{tmux.Assign(shown, wanted, tmux.SetGlobal)}
}
