// Package kimi is what a description cannot say of Kimi Code: its session's log, its dialogs and the sides of its box.
package kimi

import (
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"tmux-agent-state/adapters/menu"
	"tmux-agent-state/adapters/source"
	"tmux-agent-state/core"
	"tmux-agent-state/core/observe/proc"
)

var sides = core.NewPattern(`^ │(.*)│$`)

// Extend adds the session's log to a described agent. Only the screen shows every dialog, and only the log tells a subagent's end from the turn's.
func Extend(described *source.Described) {
	agent := described.Agent
	agent.Request, agent.Remembered = request, remembered
	agent.Finishes = func(line string) bool { return gjson.Get(line, "event.finishReason").Str == "end_turn" }
	if read := agent.Typing.Box; read != nil {
		agent.Typing.Box = func(capture core.Capture) (string, error) {
			capture.Text = sides().ReplaceAllString(strings.Join(menu.Lines(capture.Text), "\n"), "  $1")
			return read(capture)
		}
	}
	if agent.Transcript == nil {
		return
	}
	read := agent.Message
	agent.Message = func(line string) (core.Message, bool) {
		message, ok := read(line)
		if ok {
			message.At = timeOf(line)
		}
		return message, ok
	}
	agent.Sources = func(process core.Process, getenv core.Getenv) []core.Source {
		log := &sessionLog{locate: func(id string) string {
			var pane core.Pane
			pane.Owner, pane.Conversation.ID = process.ProcessID, id
			return agent.Transcript(pane, getenv)
		}}
		return []core.Source{described.Dialogs(), log, described.Screen(), described.Transcript(process, getenv)}
	}
	agent.StandIns = func(process core.Process, getenv core.Getenv) []core.Source {
		return []core.Source{&shownSession{folder: proc.Path(process.PID, agent.Folder(getenv))}}
	}
}

func timeOf(line string) core.UnixMicro {
	return core.At(time.UnixMilli(gjson.Get(line, "time").Int()))
}
