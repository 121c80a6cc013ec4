package gemini

import (
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"

	"tmux-agent-state/adapters/tool"
)

// requestOf is core.Agent.Request for a Notification, or for the BeforeTool of a question or a plan.
func requestOf(payload string) string {
	call := gjson.Parse(payload)
	switch details := call.Get("details"); {
	case details.Get("type").Str == "exec":
		return "Shell\n" + tool.Command(details.Get("command").Str)
	case details.Get("type").Str == "edit":
		return "Edit " + details.Get("filePath").Str + "\n" + tool.Diff(details.Get("fileDiff").Str)
	case call.Get("tool_name").Str == "exit_plan_mode":
		project := filepath.Dir(filepath.Dir(call.Get("transcript_path").Str))
		return tool.Plan(filepath.Join(project, call.Get("session_id").Str, "plans", call.Get("tool_input.plan_filename").Str))
	}
	var lines []string
	for _, question := range call.Get("tool_input.questions").Array() {
		lines = append(lines, question.Get("question").Str)
		for _, option := range question.Get("options").Array() {
			lines = append(lines, "  "+tool.Label(option.Get("label").Str, option.Get("description").Str))
		}
	}
	return strings.Join(lines, "\n")
}
