// Package qwen is what a description cannot say of Qwen Code: the session of a process, and its dialogs.
package qwen

import (
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"tmux-agent-state/adapters/source"
	"tmux-agent-state/core"
	"tmux-agent-state/core/observe/proc"
	"tmux-agent-state/core/observe/tail"
)

const maxSessionFile = 64 << 10

// Extend lets a described agent know its session without hooks.
func Extend(described *source.Described) {
	agent := described.Agent
	agent.StandIns = func(process core.Process, getenv core.Getenv) []core.Source {
		name := strconv.Itoa(proc.InnerPID(process.PID)) + ".json"
		return []core.Source{sessionFile{path: proc.Path(process.PID, filepath.Join(agent.Folder(getenv), "sessions", name))}}
	}
}

// sessionFile also holds a secret, so only the id leaves it.
type sessionFile struct {
	core.Silent
	path string
}

func (f sessionFile) About(core.View) core.About {
	text := strings.Join(slices.Collect(tail.Head(f.path, maxSessionFile)), "")
	return core.About{Conversation: core.Conversation{ID: core.SanitizeLine(gjson.Get(text, "sessionId").Str)}}
}
