package copilot

import (
	"github.com/tidwall/gjson"

	"tmux-agent-state/adapters/tool"
	"tmux-agent-state/core"
)

func calls(line string) (found []core.ToolCall) {
	data := gjson.Get(line, "data")
	switch id := data.Get("toolCallId").Str; gjson.Get(line, "type").Str {
	case "tool.execution_start":
		found = append(found, core.ToolCall{ID: id, Text: tool.Summary(data.Get("toolName").Str, data.Get("arguments"))})
	case "tool.execution_complete":
		found = append(found, core.ToolCall{ID: id})
	}
	return found
}
