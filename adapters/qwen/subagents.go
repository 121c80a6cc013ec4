package qwen

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"tmux-agent-state/core"
	"tmux-agent-state/core/decide/timing"
)

// subagents keeps a turn going while a subagent works in the background, of which the title shows nothing.
type subagents struct {
	core.Silent
	agent   *core.Agent
	process core.ProcessID
	getenv  core.Getenv
	session sessionFile
	// busy is when the title last showed a turn.
	busy core.UnixMicro
}

func (s *subagents) State(view core.View) core.Signal {
	if s.agent.TitleStates.Read(view.Title).Active() {
		s.busy = view.Now
	}
	return core.Signal{}
}

// Ending reads the file that each subagent has. One from before this process began may say "running" for good.
func (s *subagents) Ending(view core.View) core.Signal {
	if s.agent.Transcript == nil {
		return core.Signal{}
	}
	var pane core.Pane
	pane.Owner, pane.Conversation, pane.Usage = s.process, view.Conversation, view.Usage
	chat := s.agent.Transcript(pane, s.getenv)
	if chat == "" {
		return core.Signal{}
	}
	folder := filepath.Join(filepath.Dir(filepath.Dir(chat)), "subagents", strings.TrimSuffix(filepath.Base(chat), ".jsonl"))
	entries, _ := os.ReadDir(folder)
	started := core.At(time.UnixMilli(readJSON(s.session.path).Get("startedAt").Int()))
	works := slices.ContainsFunc(entries, func(entry os.DirEntry) bool {
		return strings.HasSuffix(entry.Name(), ".meta.json") && s.works(readJSON(filepath.Join(folder, entry.Name())), started, view.Now)
	})
	if !works {
		return core.Signal{}
	}
	view.Screen() // asking for it brings the next look, since no title tells of a subagent that is stopped
	return core.Signal{Claim: core.Claim{State: core.Working}, Cause: core.ByFile}
}

// works also counts a subagent whose result is about to begin a turn.
func (s *subagents) works(subagent gjson.Result, started, now core.UnixMicro) bool {
	changed := core.At(subagent.Get("lastUpdatedAt").Time())
	if !subagent.Get("isBackgrounded").Bool() || changed < started {
		return false
	}
	status := subagent.Get("status").Str
	return status == "running" || (status == "completed" || status == "failed") && changed > s.busy && changed.Within(timing.ResultFollows, now)
}
