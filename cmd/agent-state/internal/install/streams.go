package install

import (
	"path/filepath"
	"slices"
	"syscall"

	"tmux-agent-state/core"
	"tmux-agent-state/core/observe/proc"
)

// streamHooks returns the hooks of this install that run for as long as their agent does.
func streamHooks(agents []core.Agent) []core.ProcessID {
	var programs []string
	for _, agent := range agents {
		if agent.Stream != nil {
			programs = append(programs, Program(hookProgram(agent)))
		}
	}
	var hooks []core.ProcessID
	for _, children := range proc.ReadTree() {
		for _, process := range children {
			args := proc.Args(process.PID)
			if len(args) == 1 && slices.Contains(programs, filepath.Clean(args[0])) {
				hooks = append(hooks, process.ProcessID)
			}
		}
	}
	return hooks
}

// endAll ends stream hooks. A plugin whose hook dies of a signal starts another, and tells it the recent events.
func endAll(hooks []core.ProcessID) {
	for _, hook := range hooks {
		if _, alive := proc.Reread(hook); alive {
			_ = syscall.Kill(hook.PID, syscall.SIGTERM)
		}
	}
}
