package proc

import (
	"slices"

	"tmux-agent-state/core"
)

// HasJob reports whether a process has a child that leads a group of its own, as a command that an agent runs does.
// The servers that an agent talks to stay in its group.
func HasJob(pid int) bool {
	return pid != 0 && slices.ContainsFunc(all(), func(child core.Process) bool { return child.Parent == pid && child.Group == child.PID })
}
