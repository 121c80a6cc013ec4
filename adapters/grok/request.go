package grok

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"

	"tmux-agent-state/adapters/tool"
	"tmux-agent-state/core"
	"tmux-agent-state/core/observe/tail"
)

// requestTail is how far back in a transcript a request may begin.
const requestTail = 32 << 20

// requestOf is core.Agent.Request for a notification, which names only the main session, also when a subagent asks.
// It is the open call of that session or of a subagent, if only one has such a call.
func requestOf(payload string) string {
	transcript := gjson.Get(payload, "transcript_path").Str
	call := openCall(transcript)
	for _, id := range subagents(transcript) {
		path := filepath.Join(transcript, "..", "..", id, "updates.jsonl")
		if _, err := os.Stat(path); err != nil || !core.PlainName(id) { // it works in another folder
			return ""
		}
		if other := openCall(path); other.Exists() && call.Exists() {
			return ""
		} else if other.Exists() {
			call = other
		}
	}
	return tool.Call(call.Get("title").Str, call.Get("rawInput"), gjson.Get(payload, "cwd").Str)
}

// openCall returns a transcript's last call, unless it has begun a subagent or ended. Grok asks about a call before it logs the next.
func openCall(transcript string) gjson.Result {
	for line := range tail.Lines(transcript, requestTail) {
		update := gjson.Get(line, "params.update")
		switch kind := update.Get("sessionUpdate").Str; {
		case !gjson.Valid(line), kind == "turn_completed", kind == "subagent_spawned", kind == "agent_message_chunk":
			return gjson.Result{}
		case kind == "tool_call_update" && update.Get("status").Str != "":
			return gjson.Result{}
		case kind == "tool_call":
			return update
		}
	}
	return gjson.Result{}
}

// subagents returns the sessions of those that have not finished.
func subagents(transcript string) (sessions []string) {
	finished := map[string]bool{}
	for line := range tail.Lines(transcript, requestTail) {
		if !strings.Contains(line, `"subagent_`) {
			continue
		}
		update := gjson.Get(line, "params.update")
		switch kind, id := update.Get("sessionUpdate").Str, update.Get("subagent_id").Str; {
		case kind == "subagent_finished":
			finished[id] = true
		case kind == "subagent_spawned" && !finished[id]:
			sessions = append(sessions, update.Get("child_session_id").Str)
		}
	}
	return sessions
}
