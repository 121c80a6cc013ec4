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

var (
	sides = core.NewPattern(`^ │(.*)│$`)
	// bareCommand is a first row with only a slash command, behind which a hint at its arguments shows.
	bareCommand = core.NewPattern(`\A   > /[\w:.-]+ ?`)
)

// Extend adds the session's log to a described agent. Only the screen shows every dialog, and only the log tells a subagent's end from the turn's.
func Extend(described *source.Described) {
	agent := described.Agent
	agent.Request, agent.Remembered = request, remembered
	agent.Finishes = func(line string) bool { return gjson.Get(line, "event.finishReason").Str == "end_turn" }
	if read := agent.Typing.Box; read != nil {
		agent.Typing.Box = func(capture core.Capture) (string, error) { return read(plainBox(capture)) }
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
	if count := agent.Usage; count != nil {
		agent.Usage = func(pane core.Pane, getenv core.Getenv) core.Usage { // the line with the tokens names no model
			asked := lastOf(agent.Transcript(pane, getenv), source.TranscriptTail, "llm.request")
			return count(pane, getenv).With(core.Usage{Model: gjson.Get(asked, "model").Str})
		}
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

// plainBox takes away the sides of the input box, and a hint behind the cursor.
func plainBox(capture core.Capture) core.Capture {
	lines := menu.Lines(capture.Text)
	for y, line := range lines {
		lines[y] = sides().ReplaceAllString(line, "  $1")
		command := bareCommand().FindString(lines[y])
		if y == capture.CursorY && command != "" && capture.CursorX >= len(command)-1 && capture.CursorX <= len(command) {
			lines[y] = command
		}
	}
	capture.Text = strings.Join(lines, "\n")
	return capture
}

func timeOf(line string) core.UnixMicro {
	return core.At(time.UnixMilli(gjson.Get(line, "time").Int()))
}
