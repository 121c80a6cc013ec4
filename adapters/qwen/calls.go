package qwen

import (
	"github.com/tidwall/gjson"

	"tmux-agent-state/adapters/tool"
	"tmux-agent-state/core"
)

func calls(line string) (found []core.ToolCall) {
	for _, part := range gjson.Get(line, "message.parts").Array() {
		if call := part.Get("functionCall"); call.Exists() {
			found = append(found, core.ToolCall{ID: call.Get("id").Str, Text: tool.Summary(call.Get("name").Str, call.Get("args"))})
		} else if id := part.Get("functionResponse.id"); id.Exists() {
			found = append(found, core.ToolCall{ID: id.Str})
		}
	}
	return found
}
