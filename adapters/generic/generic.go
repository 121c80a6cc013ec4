// Package generic is the adapter for any tool with Claude-style hooks or a script of its own.
package generic

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"tmux-agent-state/adapters/tool"
	"tmux-agent-state/core"
)

// Events are compared in lower case and without "_", "-" and ".", so pre_tool_use is PreToolUse.
var events = map[string]core.Claim{
	"sessionstart":       {State: core.Idle, Quiet: true},
	"userpromptsubmit":   {State: core.Working},
	"pretooluse":         {State: core.Working},
	"posttooluse":        {State: core.Working},
	"posttoolusefailure": {State: core.Working},
	"beforeagent":        {State: core.Working},
	"beforetool":         {State: core.Working},
	"aftertool":          {State: core.Working},
	"permissionrequest":  {State: core.Blocked},
	"elicitation":        {State: core.Blocked},
	"stop":               {State: core.Idle},
	"stopfailure":        {State: core.Idle},
	"afteragent":         {State: core.Idle},
	"interrupt":          {State: core.Idle, Quiet: true},
	"sessionend":         {State: core.None},
}

// Agent returns the adapter, named by the program's first argument.
func Agent(args []string) core.Agent {
	name := "agent"
	if len(args) > 0 {
		name = cmp.Or(core.SanitizeLine(args[0]), name)
	}
	return core.Agent{Name: name, Hook: hook}
}

func hook(call core.Call) (core.Report, bool) {
	payload := gjson.Parse(call.Payload)
	event := plain(cmp.Or(payload.Get("event").Str, payload.Get("hook_event_name").Str))
	claim, ok := events[event]
	switch {
	case event != "sessionend" && actionable(event, payload):
		claim, ok = core.Claim{State: core.Blocked}, true
	case event == "sessionstart":
		ok = payload.Get("source").Str != "compact"
	}
	switch claim.State {
	case core.Blocked:
		claim.Message = cmp.Or(payload.Get("message").Str, tool.Describe(payload), payload.Get("waiting_for").Str)
	case core.Idle:
		claim.Question = core.TrailingQuestion(cmp.Or(payload.Get("last_assistant_message").Str, payload.Get("message").Str))
	}
	return core.Report{Claim: claim}, ok
}

// actionable reports whether a payload says that the tool waits for a person. A reminder that it is idle does not.
func actionable(event string, payload gjson.Result) bool {
	if required := payload.Get("requires_action"); required.IsBool() {
		return required.Bool()
	}
	if event != "notification" && event != "" {
		return false
	}
	kind := plain(payload.Get("notification_type").Str)
	for _, word := range []string{"permission", "approval", "confirm", "question", "input", "elicitationdialog", "actionrequired"} {
		if strings.Contains(kind, word) {
			return true
		}
	}
	return payload.Get("waiting_for").Str != "" && !strings.Contains(kind, "idle")
}

func plain(name string) string {
	return strings.NewReplacer("_", "", "-", "", ".", "").Replace(strings.ToLower(name))
}
