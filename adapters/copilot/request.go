package copilot

import (
	"github.com/tidwall/gjson"

	"tmux-agent-state/adapters/tool"
	"tmux-agent-state/core/observe/tail"
)

// requestTail is how far back in a session's log a request may begin. That of an edit holds the file several times.
const requestTail = 32 << 20

// requestOf is core.Agent.Request for the path of a session's log. It is the request that is open there, if only one is.
func requestOf(log string) string {
	var open []gjson.Result
	answered := map[string]bool{}
	for line := range tail.Lines(log, requestTail) {
		kind := gjson.Get(line, "type").Str
		if kind == "abort" || kind == "session.resume" {
			break
		}
		switch kind {
		case "permission.completed":
			answered[gjson.Get(line, "data.requestId").Str] = true
		case "permission.requested":
			if !gjson.Valid(line) {
				return ""
			}
			if !answered[gjson.Get(line, "data.requestId").Str] {
				open = append(open, gjson.Get(line, "data.permissionRequest"))
			}
		}
	}
	if len(open) != 1 {
		return ""
	}
	switch asked := open[0]; asked.Get("kind").Str {
	case "shell":
		return "Shell\n" + tool.Command(asked.Get("fullCommandText").Str)
	case "write":
		return tool.Label(asked.Get("intention").Str, asked.Get("fileName").Str) + "\n" + tool.Diff(asked.Get("diff").Str)
	default:
		return tool.Call(asked.Get("kind").Str, asked, "")
	}
}
