// Package claude is what a description cannot say of Claude Code: its session file, its transcript and its dialogs.
package claude

import (
	"os"
	"slices"
	"strconv"
	"strings"

	"tmux-agent-state/adapters/source"
	"tmux-agent-state/core"
)

// adapter holds the agent as its description made it.
type adapter struct{ core.Agent }

// Extend adds the session file to a described agent.
func Extend(described *source.Described) {
	agent := described.Agent
	a := adapter{*agent}
	agent.Runs, agent.Hook, agent.Usage, agent.Hookless = a.runs, a.hook, a.usage, true
	agent.Sources = func(process core.Process, getenv core.Getenv) []core.Source {
		return a.sources(described, process, getenv)
	}
	agent.Restriction, agent.Finishes = restriction, finishes
	agent.Calls, agent.SideFiles = calls, subagentFiles
	addBackground(agent)
	addPlan(agent)
	agent.SpawnFlag = teammateFlag
}

// runs also knows Claude Code by its session file, whatever its program is called.
func (a adapter) runs(process core.Process) bool {
	return a.Runs(process) || readSession(process.ProcessID, a.Folder(os.Getenv)).id != ""
}

// calls reports whether the nearest program above a hook is Claude Code. One further up has only started that program.
func (a adapter) calls(ancestors []core.Process) bool {
	at := slices.IndexFunc(ancestors, func(p core.Process) bool { return !p.RunsInShell() })
	return at >= 0 && a.runs(ancestors[at])
}

func (a adapter) hook(call core.Call) (core.Report, bool) {
	borrowed := call.Getenv("COPILOT_CLI") != "" || call.Getenv("GROK_HOOK_EVENT") != "" // those two run Claude Code's hooks too
	if borrowed && !a.calls(call.Ancestors()) {
		return core.Report{}, false
	}
	hasFile := func(pid int) bool {
		_, err := os.Stat(sessionPath(pid, a.Folder(call.Getenv)))
		return err == nil
	}
	pid, _ := strconv.Atoi(call.Getenv("CLAUDE_PID"))
	call.HasAuthority = hasFile(pid) || pid == 0 && slices.ContainsFunc(call.Ancestors(), func(p core.Process) bool { return hasFile(p.PID) })
	report, ok := a.Hook(call)
	report.Owner.PID, report.Headless = pid, report.Headless || strings.HasPrefix(call.Getenv("CLAUDE_CODE_ENTRYPOINT"), "sdk")
	return report, ok
}
