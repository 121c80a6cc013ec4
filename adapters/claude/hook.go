package claude

import (
	"os"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"tmux-agent-state/adapters/tool"
	"tmux-agent-state/core"
)

func hook(call core.Call) (core.Report, bool) {
	payload := gjson.Parse(call.Payload)
	pid, _ := strconv.Atoi(call.Getenv("CLAUDE_PID"))
	event := payload.Get("hook_event_name").Str
	report, ok := proven(event, payload)
	if !ok && !hasSessionFile(call, pid) {
		report, ok = guessed(event, payload)
	}
	if !ok {
		return core.Report{}, false
	}
	report.Source, report.Owner.PID = core.FromAgent, pid
	report.Headless = strings.HasPrefix(call.Getenv("CLAUDE_CODE_ENTRYPOINT"), "sdk")
	if !payload.Get("agent_id").Exists() {
		report.Usage = core.Usage{
			Transcript: payload.Get("transcript_path").Str,
			Model:      payload.Get("model").Str,
			Window:     payload.Get("context_window.context_window_size").Int(),
		}
	}
	return report, true
}

// proven returns the state that an event proves.
func proven(event string, payload gjson.Result) (core.Report, bool) {
	var claim core.Claim
	ok := true
	switch event {
	case "SessionStart": // also fires in the middle of a turn, after a compaction
		claim, ok = core.Claim{State: core.Idle, Quiet: true}, payload.Get("source").Str != "compact"
	case "UserPromptSubmit":
		claim.State = core.Working
	case "PermissionRequest":
		claim = core.Claim{State: core.Blocked, Message: describe(payload)}
	case "Elicitation":
		claim = core.Claim{State: core.Blocked, Message: tool.Label(payload.Get("mcp_server_name").Str, payload.Get("message").Str)}
	case "Stop":
		claim = core.Claim{State: core.Idle, Question: core.TrailingQuestion(payload.Get("last_assistant_message").Str)}
		ok = !payload.Get(`background_tasks.#(type=="subagent")`).Exists() // a background shell alone holds nothing back
	case "StopFailure":
		claim, ok = core.Claim{State: core.Idle, Message: payload.Get("last_assistant_message").Str}, !payload.Get("agent_id").Exists()
	case "SessionEnd": // /clear and /resume end a session, not the agent
		ok = payload.Get("reason").Str != "clear" && payload.Get("reason").Str != "resume"
	default:
		ok = false
	}
	return core.Report{Claim: claim}, ok
}

// guessed reads the events that are worth a run of tmux only when there is no session file to tell better.
func guessed(event string, payload gjson.Result) (core.Report, bool) {
	working := core.Claim{State: core.Working}
	switch kind := payload.Get("notification_type").Str; {
	case event == "PostToolUse" || event == "PostToolUseFailure": // another tool may end while a dialog is open
		return core.Report{Claim: working, ClosesPrompt: describe(payload)}, true
	case event == "ElicitationResult":
		return core.Report{Claim: working, ClosesPrompt: core.AnyPrompt}, true
	case kind == "idle_prompt": // the only word of an interrupt, a minute later
		return core.Report{Claim: core.Claim{State: core.Idle, Quiet: true}}, true
	}
	return core.Report{}, false
}

func describe(payload gjson.Result) string {
	if payload.Get("tool_name").Str == "ExitPlanMode" {
		return "Approve the plan?"
	}
	return tool.Describe(payload)
}

func hasSessionFile(call core.Call, pid int) bool {
	exists := func(pid int) bool {
		_, err := os.Stat(sessionPath(pid, call.Getenv))
		return err == nil
	}
	if pid != 0 {
		return exists(pid)
	}
	for _, process := range call.Ancestors() {
		if exists(process.PID) {
			return true
		}
	}
	return false
}
