package roster

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"tmux-agent-state/cmd/agent-state/internal/format"
	"tmux-agent-state/core"
	"tmux-agent-state/core/observe/plans"
	"tmux-agent-state/core/observe/proc"
	"tmux-agent-state/core/plumbing/lang"
)

// oldFigure is the age from which a line of figures says how old they are.
const oldFigure = 10 * time.Minute

// Plans returns the latest figure of each window, for the caller's own folders and those of the agents.
// A caller that asks again keeps its reader.
func (r Roster) Plans(reader *plans.Reader) []core.PlanWindow {
	envOf := func(pid int) core.Getenv { return proc.EnvOr(pid, r.App.Getenv) }
	return reader.Read(r.App.Now(), plans.Accounts(r.App.Agents, r.App.Getenv, r.Agents, envOf)...)
}

// PlanLine returns the windows that have not reset, or "": "claude 5h 42% 7d 9% · codex 5h 91% (2h ago)".
func (r Roster) PlanLine(windows []core.PlanWindow) string {
	now := r.App.Now()
	var names []string
	figures, oldest := map[string]string{}, map[string]time.Duration{}
	for _, window := range windows {
		if !window.Current(now) {
			continue
		}
		name := r.PlanName(window, windows)
		if figures[name] == "" {
			names = append(names, name)
		}
		figures[name] += fmt.Sprintf(" %s %d%%", window.Name(), int(window.Percent))
		oldest[name] = max(oldest[name], now.Sub(time.Unix(window.SeenAt, 0)))
	}
	for i, name := range names {
		names[i] += figures[name]
		if oldest[name] >= oldFigure {
			names[i] += " (" + lang.Textf("%s ago", format.Span(oldest[name])) + ")"
		}
	}
	return strings.Join(names, " · ")
}

// PlanName returns a window's agent, with its folder if that agent has several among all.
func (r Roster) PlanName(window core.PlanWindow, all []core.PlanWindow) string {
	if slices.ContainsFunc(all, func(other core.PlanWindow) bool { return other.Agent == window.Agent && other.Folder != window.Folder }) {
		return window.Agent + " " + r.App.Path(window.Folder)
	}
	return window.Agent
}
