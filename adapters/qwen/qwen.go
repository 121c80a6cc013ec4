// Package qwen is what a description cannot say of Qwen Code: the session of a process, its subagents and its dialogs.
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

// Extend lets a described agent know its session without hooks, and what it runs in the background.
func Extend(described *source.Described) {
	agent := described.Agent
	sessionOf := func(process core.Process, getenv core.Getenv) sessionFile {
		name := strconv.Itoa(proc.InnerPID(process.PID)) + ".json"
		return sessionFile{path: proc.Path(process.PID, filepath.Join(agent.Folder(getenv), "sessions", name))}
	}
	agent.StandIns = func(process core.Process, getenv core.Getenv) []core.Source {
		return []core.Source{sessionOf(process, getenv)}
	}
	agent.Sources = func(process core.Process, getenv core.Getenv) []core.Source {
		background := &subagents{agent: agent, process: process.ProcessID, getenv: getenv, session: sessionOf(process, getenv)}
		return append([]core.Source{described.Start(), background}, described.All(process, getenv)...)
	}
	described.TellShells(func(pane core.Pane, getenv core.Getenv) bool {
		return agent.Transcript != nil && hasShell(pane.Owner.PID, agent.Transcript(pane, getenv))
	})
	described.Agent.Calls = calls
}

// sessionFile also holds a secret, so only the id and the time of the start leave it.
type sessionFile struct {
	core.Silent
	path string
}

func (f sessionFile) About(core.View) core.About {
	return core.About{Conversation: core.Conversation{ID: core.SanitizeLine(readJSON(f.path).Get("sessionId").Str)}}
}

func readJSON(path string) gjson.Result {
	return gjson.Parse(strings.Join(slices.Collect(tail.Head(path, maxSessionFile)), ""))
}
