package pi

import (
	"github.com/tidwall/gjson"

	"tmux-agent-state/adapters/tool"
	"tmux-agent-state/core"
)

func calls(line string) (found []core.ToolCall) {
	message := gjson.Get(line, "message")
	if message.Get("role").Str == "toolResult" {
		return []core.ToolCall{{ID: message.Get("toolCallId").Str}}
	}
	for _, call := range message.Get(`content.#(type=="toolCall")#`).Array() {
		found = append(found, core.ToolCall{ID: call.Get("id").Str, Text: tool.Summary(call.Get("name").Str, call.Get("arguments"))})
	}
	return found
}
