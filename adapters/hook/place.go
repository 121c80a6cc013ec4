package hook

import (
	"os"
	"slices"

	"tmux-agent-state/core"
	"tmux-agent-state/core/observe/proc"
	"tmux-agent-state/tmux"
)

// place fills in whose report it is, from the processes above the hook. It returns false if that is nobody's in a pane.
func place(report core.Report, agent core.Agent, ancestors []core.Process, server tmux.Server) (core.Report, bool) {
	report.Pane = os.Getenv("TMUX_PANE")
	top := slices.IndexFunc(ancestors, func(p core.Process) bool { return p.PID == server.PID })
	switch {
	case proc.CutOff(server.PID, server.Socket): // the pids here are not the server's, and agent-report translates them
	case top >= 0 && server.PID > 1:
		ancestors = ancestors[:top]
	case report.Reporter != core.FromAgent:
		return report, report.Pane != "" // a script may name any pane, as it may with agent-report
	}
	report.AncestorPIDs = []int{os.Getpid()}
	for _, process := range ancestors {
		report.AncestorPIDs = append(report.AncestorPIDs, process.PID)
	}
	at := owner(report, agent, ancestors)
	if at < 0 {
		report.Owner = core.ProcessID{}
		return report, report.Pane != "" && !report.Headless
	}
	process := ancestors[at]
	report.Owner, report.Ancestors = process.ProcessID, []core.ProcessID{}
	for _, above := range ancestors[at+1:] {
		launcher := !report.Headless && above.Group == process.Group && agent.Runs(above)
		if !launcher && !above.IsShell() { // a shell that has reported with --pid $$ is no agent
			report.Ancestors = append(report.Ancestors, above.ProcessID)
		}
	}
	// An agent's tools run with no terminal, so this also catches one started by an agent that we do not know.
	return report, report.Pane != "" && (process.Terminal || !report.Headless)
}

// owner returns the index of the agent among the hook's ancestors, or -1 if there are only shells.
func owner(report core.Report, agent core.Agent, ancestors []core.Process) int {
	if at := slices.IndexFunc(ancestors, func(p core.Process) bool { return proc.InnerPID(p.PID) == report.Owner.PID }); at >= 0 {
		return at
	}
	if at := slices.IndexFunc(ancestors, agent.Runs); at >= 0 {
		return at
	}
	// Take the job that the person started: the processes below it may be short-lived, and those above it are not the agent.
	job := slices.IndexFunc(ancestors, func(p core.Process) bool { return p.Terminal })
	for at, process := range slices.Backward(ancestors) {
		if job >= 0 && process.Group == ancestors[job].Group && !process.IsShell() {
			return at
		}
	}
	return -1
}
