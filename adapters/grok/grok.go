// Package grok is what a description cannot say of Grok: its session's files and its dialogs.
package grok

import (
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"tmux-agent-state/adapters/box"
	"tmux-agent-state/adapters/source"
	"tmux-agent-state/core"
	"tmux-agent-state/core/observe/tail"
)

// Extend adds the session's files to a described agent.
func Extend(described *source.Described) {
	agent := described.Agent
	hook, message := agent.Hook, agent.Message
	agent.Hook = func(call core.Call) (core.Report, bool) {
		report, ok := hook(call)
		report.SourceDecides = report.State == core.Blocked // only the screen has the words for the alert
		return report, ok
	}
	agent.Message = func(line string) (core.Message, bool) {
		said, ok := message(line)
		if ok {
			said.At = core.At(time.UnixMilli(gjson.Get(line, "params._meta.agentTimestampMs").Int()))
		}
		return said, ok
	}
	agent.Usage = func(pane core.Pane, getenv core.Getenv) core.Usage {
		counts := readJSON(beside(agent.Transcript(pane, getenv), "signals.json"))
		return pane.Usage.With(core.Usage{
			Model:  counts.Get("primaryModelId").Str,
			Used:   counts.Get("contextTokensUsed").Int(),
			Window: counts.Get("contextWindowTokens").Int(),
		})
	}
	agent.Request, agent.Typing.Box, agent.StartQuestion = requestOf, box.Grok, startQuestion
	agent.Setup.Signs = []string{"bin/grok", "active_sessions.json"}
	agent.Sources = func(process core.Process, getenv core.Getenv) []core.Source {
		words := described.Transcript(process, getenv)
		log := &sessionLog{agent: agent, process: process.ProcessID, getenv: getenv, words: words}
		return []core.Source{described.Dialogs(), log, described.Screen(), words}
	}
}

// beside returns the path of another file of a transcript's session, or "" if there is no transcript.
func beside(transcript, name string) string {
	if transcript == "" {
		return ""
	}
	return filepath.Join(filepath.Dir(transcript), name)
}

func readJSON(path string) gjson.Result {
	const maxSize = 1 << 20
	return gjson.Parse(strings.Join(slices.Collect(tail.Head(path, maxSize)), ""))
}
