package copilot

import (
	"strings"

	"github.com/tidwall/gjson"

	"tmux-agent-state/core"
	"tmux-agent-state/core/observe/tail"
)

// withSubagents corrects the end of the session's own turn by its subagents. While one works, the turn goes on.
// Once the last has finished, its result is about to begin a turn, and the log tells nothing.
func withSubagents(log string, end core.Claim) core.Claim {
	if end.State != core.Idle {
		return end
	}
	ended, seen := end.At, map[string]bool{}
	for text := range tail.Lines(log, logTail) {
		if strings.Contains(text, `"type":"session.resume"`) || strings.Contains(text, `"type":"session.shutdown"`) {
			break // no subagent outlives its process
		}
		if !strings.Contains(text, `"agentId"`) {
			continue
		}
		line := gjson.Parse(text)
		id, at := line.Get("agentId").Str, core.At(line.Get("timestamp").Time())
		if id == "" || seen[id] || !gjson.Valid(text) {
			continue
		}
		switch kind := line.Get("type").Str; {
		case kind == "subagent.started", kind == "assistant.turn_start":
			return core.Claim{State: core.Working}
		case kind == "abort", line.Get("data.cancelled").Bool():
			seen[id] = true
			if at > ended && end.State == core.Idle {
				end = core.Claim{State: core.Idle, Quiet: true, Ending: core.Ending{Outcome: core.Interrupted}, At: max(at, end.At)}
			}
		case kind == "subagent.completed", kind == "subagent.failed", kind == "session.error",
			kind == "assistant.message" && line.Get("data.toolRequests.#").Int() == 0:
			seen[id] = true
			if at > ended && !end.Quiet {
				end = core.Claim{}
			}
		}
	}
	return end
}
