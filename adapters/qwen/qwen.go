// Package qwen is what a description cannot say of Qwen Code: the session of a process, and its dialogs.
package qwen

import (
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"tmux-agent-state/core"
	"tmux-agent-state/core/observe/proc"
	"tmux-agent-state/core/observe/tail"
)

const maxSessionFile = 64 << 10

// Extend lets a described agent know its session without hooks. The file also holds a secret, so only the id leaves it.
func Extend(agent *core.Agent) {
	described := *agent
	agent.Watch = func(process core.Process, getenv core.Getenv) func(core.View) core.Evidence {
		read := described.Authority(process, getenv)
		file := proc.Path(process.PID, filepath.Join(described.Folder(getenv), "sessions", strconv.Itoa(proc.InnerPID(process.PID))+".json"))
		return func(view core.View) core.Evidence {
			evidence := read(view)
			if !view.Pane.Reported() && view.Pane.Contradicts(evidence) {
				text := strings.Join(slices.Collect(tail.Head(file, maxSessionFile)), "")
				evidence.Conversation.ID = core.SanitizeLine(gjson.Get(text, "sessionId").Str)
			}
			return evidence
		}
	}
}
