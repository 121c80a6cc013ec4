package qwen

import (
	"strconv"
	"strings"

	"tmux-agent-state/adapters/source"
	"tmux-agent-state/core"
	"tmux-agent-state/core/observe/proc"
	"tmux-agent-state/core/observe/tail"
)

// shellStarted is in a tool's result. Its group is the shell's pid.
var shellStarted = core.NewPattern(`"resultDisplay":"Background shell \S+ started \(pid (\d+)\)`)

// hasShell reports whether a shell that the chat tells of is still a child of the agent, which has other children too.
func hasShell(agent int, chat string) bool {
	for line := range tail.Lines(chat, source.TranscriptTail) {
		if !strings.Contains(line, "Background shell") {
			continue
		}
		_, number := shellStarted.Last(line)
		pid, _ := strconv.Atoi(number)
		if shell, alive := proc.Beside(agent, pid); alive && shell.Parent == agent {
			return true
		}
	}
	return false
}
