package codex

import (
	"strings"

	"github.com/tidwall/gjson"

	"tmux-agent-state/adapters/tool"
	"tmux-agent-state/core"
)

func calls(line string) []core.ToolCall {
	item := gjson.Get(line, "payload")
	call, name := core.ToolCall{ID: item.Get("call_id").Str}, item.Get("name").Str
	switch item.Get("type").Str {
	case "function_call":
		call.Text = tool.Summary(name, gjson.Parse(item.Get("arguments").Str))
	case "custom_tool_call":
		call.Text = scriptCall(name, item.Get("input").Str)
	case "function_call_output", "custom_tool_call_output":
	default:
		return nil
	}
	return []core.ToolCall{call}
}

// scriptCall words the first tool that a script calls: newer models reach all their tools through JavaScript.
func scriptCall(name, script string) string {
	_, call, found := strings.Cut(script, "await tools.")
	inner, input, opens := strings.Cut(call, "(")
	if !found || !opens {
		return name
	}
	return tool.Summary(inner, gjson.Parse(input))
}
