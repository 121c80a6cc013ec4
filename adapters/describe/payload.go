package describe

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"tmux-agent-state/adapters/tool"
	"tmux-agent-state/core"
	"tmux-agent-state/core/plumbing/config"
)

// hook reads a payload by the first row that fits it.
func (d *described) hook(call core.Call) (core.Report, bool) {
	payload, keys := gjson.Parse(call.Payload), d.Hooks.Payload
	if len(keys.Event) == 0 {
		keys.Event = []string{"hook_event_name"}
	}
	event := plain(First(payload, keys.Event...))
	at := slices.IndexFunc(d.Hooks.Events, func(row config.Event) bool {
		return (row.Name == "*" || plain(row.Name) == event) && (!row.Fallback || !call.HasAuthority) && Fits(payload, row.When, row.Unless)
	})
	if at < 0 || d.Hooks.Events[at].State == "" {
		return core.Report{}, false
	}
	report := reportOf(d.Hooks.Events[at], payload)
	report.Reporter, report.SourceDecides, report.Headless = core.FromHook, d.TitleFirst, d.headless(call)
	report.Unjudged = report.State == core.Idle && !d.knowsFailures()
	if d.HasPatterns() || d.Code != "" {
		report.Reporter = core.FromAgent
	}
	if First(payload, keys.Subagent) == "" {
		report.Conversation.ID = core.SanitizeLine(First(payload, keys.Session))
		report.Conversation.Prompt = core.SanitizeLine(First(payload, d.Hooks.Events[at].Prompt...))
		report.Usage = core.Usage{Transcript: First(payload, keys.Transcript), Model: First(payload, keys.Model), Window: payload.Get(keys.Window).Int()}
	}
	return report, true
}

// knowsFailures reports whether a turn that failed would look any different from one that went well.
func (d *described) knowsFailures() bool {
	hookTells := slices.ContainsFunc(d.Hooks.Events, func(row config.Event) bool {
		return core.Outcome(row.Outcome).IsFailure()
	})
	return hookTells || d.Turn.Failed != "" || d.Code != ""
}

func reportOf(row config.Event, payload gjson.Result) core.Report {
	answer := First(payload, row.Answer...)
	report := core.Report{Claim: core.Claim{
		State: core.ParseState(row.State), Quiet: row.Quiet, Question: core.TrailingQuestion(answer),
		Ending: core.Ending{Outcome: core.Outcome(row.Outcome), Answer: core.SanitizeLine(answer)},
	}}
	switch message := tool.Label(cmp.Or(First(payload, row.LabelPath), row.Label), First(payload, row.Message...)); row.Closes {
	case "any":
		report.ClosesPrompt = core.AnyPrompt
	case "same":
		report.ClosesPrompt = message
	default:
		report.Message = message
	}
	if report.Outcome.IsFailure() {
		report.Message = tool.Failure(report.Message).Message
	}
	return report
}

// headless reports whether the agent above a hook has one of the flags or subcommands of a run with no screen.
func (d *described) headless(call core.Call) bool {
	if len(d.Headless) == 0 {
		return false
	}
	ancestors := call.Ancestors()
	at := slices.IndexFunc(ancestors, d.runs)
	return at >= 0 && slices.ContainsFunc(d.Headless, func(word string) bool {
		return strings.HasPrefix(word, "-") && slices.Contains(ancestors[at].Args, word) || ancestors[at].Subcommand(word)
	})
}

// First returns the first text that is found at the paths.
func First(payload gjson.Result, paths ...string) (text string) {
	for _, path := range paths {
		if text == "" && path == "@tool" {
			text = tool.Describe(payload)
		} else if text == "" && path != "" {
			text = payload.Get(path).Str
		}
	}
	return text
}

// Fits reports whether all of when match, and none of unless.
func Fits(payload gjson.Result, when, unless map[string]string) bool {
	return matches(payload, when) == len(when) && matches(payload, unless) == 0
}

// matches counts the paths whose whole value matches their pattern. Plain text is compared without a regular expression.
func matches(payload gjson.Result, patterns map[string]string) (count int) {
	for path, pattern := range patterns {
		value := payload.Get(path).String()
		if value == pattern || regexp.QuoteMeta(pattern) != pattern && fromStart("(?s)"+pattern, "$").Match(value) {
			count++
		}
	}
	return count
}

// plain returns an event's name in lower case and without separators, so that pre_tool_use is PreToolUse.
func plain(name string) string {
	return strings.Join(strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return r == '_' || r == '-' || r == '.' }), "")
}
