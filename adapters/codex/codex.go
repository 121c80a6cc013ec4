// Package codex is what a description cannot say of Codex CLI: its daemon, its rollout, its trust in hooks and its screen.
package codex

import (
	"slices"

	"github.com/tidwall/gjson"

	"tmux-agent-state/adapters/source"
	"tmux-agent-state/core"
)

// adapter holds the agent as its description made it.
type adapter struct{ core.Agent }

// Extend adds those parts to a described agent.
func Extend(described *source.Described) {
	agent := described.Agent
	a := &adapter{*agent}
	agent.Runs = func(process core.Process) bool { return a.Runs(process) && !isServer(process) }
	agent.Hook, agent.Usage, agent.Hookless = a.hook, a.usage, true
	agent.Sources = func(process core.Process, getenv core.Getenv) []core.Source {
		return append(a.sources(described, process, getenv), described.Transcript(process, getenv))
	}
	agent.Finishes, agent.Calls = finishes, calls
	agent.Plan = core.PlanLog{Files: "sessions/*/*/*/rollout-*.jsonl", Read: planWindows}
	agent.Setup.Off, agent.Setup.Trust = a.off, a.trust
}

func isServer(process core.Process) bool {
	return slices.Contains(process.Args, "app-server") || slices.Contains(process.Args, "mcp-server")
}

// hook finds the pane for a hook that the daemon runs, since the daemon belongs to none.
func (a *adapter) hook(call core.Call) (core.Report, bool) {
	report, ok := a.Hook(call)
	if !ok {
		return report, false
	}
	ancestors := call.Ancestors()
	at := slices.IndexFunc(ancestors, func(p core.Process) bool { return isServer(p) || a.Runs(p) })
	if at < 0 || !isServer(ancestors[at]) {
		return report, true
	}
	if report.State == core.None || report.ClosesPrompt != "" { // the title shows an exit or an answered dialog without help
		return report, false
	}
	pane, ok := a.paneOf(gjson.Parse(call.Payload), call.Peers(), a.Folder(call.Getenv))
	report.Pane, report.Owner, report.Headless = pane.ID, pane.Owner, false
	return report, ok
}
