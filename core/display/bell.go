package display

import (
	"slices"

	"tmux-agent-state/core"
	"tmux-agent-state/tmux"
)

// bellOption marks a window whose monitor-bell we have turned off.
const bellOption = "@agent_bell_off"

type bellRow struct {
	Window string `tmux:"window_id"`
	Pane   string `tmux:"pane_id"`
}

func listSilenced() tmux.Command {
	return tmux.Command{"list-windows", "-a", "-f", "#{" + bellOption + "}", "-F", tmux.Format[bellRow]()}
}

// SilenceBells returns the lines that turn the bell off in the windows of these panes, and back on in any other.
// printed has the answer to Query.
func SilenceBells(printed string, panes []core.Pane) (lines [][]tmux.Command) {
	silenced := tmux.Rows[bellRow](printed)
	for _, pane := range panes {
		if !slices.ContainsFunc(silenced, func(row bellRow) bool { return row.Window == pane.WindowID }) {
			lines = append(lines, []tmux.Command{
				tmux.Require(pane.ID, "#{monitor-bell}"),
				{"set-option", "-w", "-t", pane.ID, bellOption, "1"}, {"set-option", "-w", "-t", pane.ID, "monitor-bell", "off"},
			})
		}
	}
	for _, row := range silenced {
		if !slices.ContainsFunc(panes, func(pane core.Pane) bool { return pane.WindowID == row.Window }) {
			lines = append(lines, []tmux.Command{
				{"set-option", "-wu", "-t", row.Pane, bellOption}, {"set-option", "-wu", "-t", row.Pane, "monitor-bell"},
				tmux.Require(row.Pane, "#{==:#{monitor-bell},0}"), {"set-option", "-w", "-t", row.Pane, "monitor-bell", "on"}, // it was the window's own
			})
		}
	}
	return lines
}
