package gemini

import (
	"cmp"
	"slices"

	"github.com/tidwall/gjson"

	"tmux-agent-state/adapters/tool"
	"tmux-agent-state/core"
)

const questionTool = "ask_user"

func hook(call core.Call) (core.Report, bool) {
	payload := gjson.Parse(call.Payload)
	report := core.Report{Source: core.FromAgent, DeferToTitle: true, Usage: core.Usage{Transcript: payload.Get("transcript_path").Str}}
	ok := true
	switch payload.Get("hook_event_name").Str {
	case "BeforeAgent":
		report.State = core.Working
	case "BeforeTool":
		report.State, report.Message, ok = core.Blocked, tool.Describe(payload), payload.Get("tool_name").Str == questionTool
	case "Notification":
		report.State, report.Message, ok = core.Blocked, describe(payload), payload.Get("notification_type").Str == "ToolPermission"
	case "AfterAgent":
		report.State, report.Question = core.Idle, core.TrailingQuestion(payload.Get("prompt_response").Str)
	default:
		ok = false
	}
	if ok {
		ancestors := call.Ancestors()
		if at := slices.IndexFunc(ancestors, runs); at >= 0 {
			report.Headless = slices.Contains(ancestors[at].Args, "-p") || slices.Contains(ancestors[at].Args, "--prompt")
		}
	}
	return report, ok
}

func describe(payload gjson.Result) string {
	switch details := payload.Get("details"); details.Get("type").Str {
	case questionTool:
		return "" // BeforeTool has told the question
	case "exec":
		return tool.Label("Shell", details.Get("command").Str)
	case "edit":
		return tool.Label("Edit", cmp.Or(details.Get("filePath").Str, details.Get("fileName").Str))
	default:
		return cmp.Or(details.Get("title").Str, payload.Get("message").Str)
	}
}
