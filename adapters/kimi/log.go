package kimi

import (
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/tidwall/gjson"

	"tmux-agent-state/adapters/source"
	"tmux-agent-state/adapters/tool"
	"tmux-agent-state/core"
	"tmux-agent-state/core/decide/timing"
	"tmux-agent-state/core/observe/tail"
)

// sessionLog reads the turns of a session's main agent.
type sessionLog struct {
	core.Silent
	locate func(id string) string

	id, path string
	log      source.Log
}

func (l *sessionLog) State(view core.View) core.Signal {
	return l.log.Signal(l.read(view), view)
}

func (l *sessionLog) Ending(view core.View) core.Signal {
	return core.Signal{Claim: l.read(view), Cause: core.ByFile}
}

// read returns what the log says of the latest turn. A killed run leaves an older one open for good.
func (l *sessionLog) read(view core.View) core.Claim {
	if view.Conversation.ID != l.id || l.path == "" {
		*l = sessionLog{locate: l.locate, id: view.Conversation.ID, path: l.locate(view.Conversation.ID)}
	}
	last, early := l.log.Read(l.path, lastState), timing.NoticedWithin
	if last.State == core.Working {
		early = timing.SessionWritten
	}
	if last.At.Time().Before(view.Began.Time().Add(-early)) {
		return core.Claim{}
	}
	return last
}

// lastOf returns the last line of one of these types, within limit bytes of a log's end.
func lastOf(log string, limit int64, types ...string) string {
	for line := range tail.Lines(log, limit) {
		if slices.Contains(types, gjson.Get(line, "type").Str) && gjson.Valid(line) {
			return line
		}
	}
	return ""
}

func lastState(log string) core.Claim {
	line := lastOf(log, source.TranscriptTail, "turn.prompt", "turn.ended")
	claim := core.Claim{State: core.Idle}
	switch reason := gjson.Get(line, "reason").Str; {
	case line == "":
		return core.Claim{}
	case gjson.Get(line, "type").Str == "turn.prompt":
		claim.State = core.Working
	case reason == "completed":
		claim.Outcome = core.Done
	case reason == "cancelled":
		claim.Outcome, claim.Quiet = core.Interrupted, true
	case reason == "failed":
		claim = tool.Failure(gjson.Get(line, "error.message").Str)
	default:
		claim.Unjudged = true
	}
	claim.At = timeOf(line)
	return claim
}

// remembered is core.Agent.Remembered. A mode that the person's settings give every new session lifts nothing.
func remembered(log, folder string) []string {
	mode := gjson.Get(lastOf(log, math.MaxInt64, "permission.set_mode"), "mode").Str
	var settings struct {
		Mode string `toml:"default_permission_mode"`
	}
	text, _ := os.ReadFile(filepath.Join(folder, "config.toml"))
	_ = toml.Unmarshal([]byte(strings.TrimPrefix(string(text), "\ufeff")), &settings) // else the default is to ask
	if mode == "" || mode == "manual" || mode == settings.Mode {
		return nil
	}
	return []string{"--" + mode}
}
