package kimi

import (
	"strings"

	"github.com/tidwall/gjson"

	"tmux-agent-state/adapters/tool"
)

// request is core.Agent.Request. A payload's display has a file's full path, and the plan.
func request(payload string) string {
	call := gjson.Parse(payload)
	name, input, display := call.Get("tool_name").Str, call.Get("tool_input"), call.Get("display")
	path := display.Get("path").Str
	switch {
	case name == "Bash":
		return tool.Request(payload)
	case name == "Write" && path != "" && input.Get("mode").Str != "append":
		return name + "\n" + tool.Write(path, input.Get("content").Str)
	case name == "Edit" && path != "":
		return name + "\n" + tool.Edit(path, input.Get("old_string").Str, input.Get("new_string").Str, input.Get("replace_all").Bool())
	case name == planTool && display.Get("plan").Str == "":
		return ""
	case name == planTool:
		return name + "\n\n" + display.Get("plan").Str
	}
	return strings.TrimSpace(strings.Join([]string{tool.Request(payload), call.Get("action").Str, path}, "\n"))
}
