package gemini

import (
	"github.com/tidwall/gjson"

	"tmux-agent-state/adapters/tool"
	"tmux-agent-state/core"
)

func calls(line string) (found []core.ToolCall) {
	for _, entry := range gjson.Get(line, "toolCalls").Array() {
		call := core.ToolCall{ID: entry.Get("id").Str}
		if status := entry.Get("status").Str; status != "success" && status != "error" && status != "cancelled" {
			call.Text = tool.Summary(entry.Get("name").Str, entry.Get("args"))
		}
		found = append(found, call)
	}
	return found
}
