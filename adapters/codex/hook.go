package codex

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"tmux-agent-state/adapters/tool"
	"tmux-agent-state/core"
)

// questionTool begins the names of the tools that put a question, which fire no PermissionRequest.
const questionTool = "request_user_input"

func hook(call core.Call) (core.Report, bool) {
	payload := gjson.Parse(call.Payload)
	report, ok := translate(payload)
	if !ok {
		return report, false
	}
	// PermissionRequest also fires when a model does the review, so the title has the last word.
	report.Source, report.DeferToTitle = core.FromAgent, true
	if !payload.Get("agent_id").Exists() {
		report.Usage = core.Usage{Transcript: payload.Get("transcript_path").Str, Model: payload.Get("model").Str}
	}
	ancestors := call.Ancestors()
	at := slices.IndexFunc(ancestors, func(p core.Process) bool { return isCodex(p) || isServer(p) })
	if at < 0 || !isServer(ancestors[at]) {
		report.Headless = at >= 0 && ancestors[at].Subcommand("exec", "e", "review")
		return report, true
	}
	// Behind the daemon only a title can tell the pane, and a title shows these two by itself.
	if report.State == core.None || report.ClosesPrompt != "" {
		return report, false
	}
	pane, ok := paneOf(payload, call.Peers(), home(call.Getenv))
	report.Pane, report.Owner = pane.ID, pane.Owner
	return report, ok
}

func translate(payload gjson.Result) (core.Report, bool) {
	var report core.Report
	name, ownTurn := payload.Get("tool_name").Str, !payload.Get("agent_id").Exists()
	switch payload.Get("hook_event_name").Str {
	case "UserPromptSubmit":
		report.State = core.Working
		return report, ownTurn
	case "PermissionRequest":
		report.Claim = core.Claim{State: core.Blocked, Message: describe(payload)}
		return report, true
	case "PreToolUse":
		report.Claim = core.Claim{State: core.Blocked, Message: describe(payload)}
		return report, strings.HasPrefix(name, questionTool)
	case "PostToolUse":
		report.State, report.ClosesPrompt = core.Working, describe(payload)
		return report, name != questionTool+"_async" // that one returns at once, with its question still open
	case "Stop":
		report.Claim = core.Claim{State: core.Idle, Question: core.TrailingQuestion(payload.Get("last_assistant_message").Str)}
		return report, ownTurn
	case "Interrupt":
		report.Claim = core.Claim{State: core.Idle, Quiet: true}
		return report, ownTurn
	}
	return report, false
}

// describe names the file of a patch, whose "command" is the whole patch.
func describe(payload gjson.Result) string {
	if _, rest, ok := strings.Cut(payload.Get("tool_input.command").Str, " File: "); ok && payload.Get("tool_name").Str == "apply_patch" {
		file, _, _ := strings.Cut(rest, "\n")
		return tool.Label("Edit", file)
	}
	return tool.Describe(payload)
}
