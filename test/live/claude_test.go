//go:build live

package live

import (
	"net/http"
	"strings"

	"github.com/tidwall/gjson"
)

var claude = &agent{
	name:       "claude",
	npmPackage: "@anthropic-ai/claude-code",
	version:    "2.1.358",
	arguments:  "--permission-mode manual",
	configure:  configureClaude,
	model:      dialect{read: readMessages, write: writeMessages},
	tools: tools{
		run: func(command string) call {
			return call{"Bash", object{"command": command, "description": "Run the step"}}
		},
		ask: call{"AskUserQuestion", object{"questions": []object{
			{"question": question, "header": "Colour", "multiSelect": false, "options": colours},
		}}},
		// The subagent runs in the background: one turn ends without it, and its end starts another.
		delegate: []reply{
			callAfterThought(call{"Agent", object{"description": "Do a part", "prompt": childPrompt, "subagent_type": "general-purpose"}}),
			{text: "I will wait for it."},
		},
	},
	screen: screen{
		ready:      `for shortcuts`,
		busy:       `(?i)esc to interrupt`,
		permission: `Do you want to`,
		question:   `to select`,
	},
	// "No" is the last option, and its number varies.
	keys: keys{deny: []string{"Up", "Enter"}, interrupt: []string{"Escape"}},
	recorder: recorder{
		install: func(s *scratch) {
			s.writeJSON(".claude/settings.json", object{"hooks": recordingHooks(s, `
				SessionStart SessionEnd UserPromptSubmit MessageDisplay Stop StopFailure Interrupt Notification
				PreToolUse PostToolUse PostToolUseFailure PostToolBatch PermissionRequest PermissionDenied
				SubagentStart SubagentStop PreCompact PostCompact Elicitation ElicitationResult`)})
		},
		files: map[string]string{".claude/sessions/*.json": "session"},
		logs: map[string]string{
			".claude/projects/*/*.jsonl":             "transcript",
			".claude/projects/*/*/subagents/*.jsonl": "transcript",
		},
		omit: `"type":"(api-request|attachment")`,
	},
}

func configureClaude(s *scratch, modelURL string) {
	const key = "made-up-key-for-mock"
	s.env["ANTHROPIC_BASE_URL"] = modelURL
	s.env["ANTHROPIC_API_KEY"] = key
	s.env["DISABLE_AUTOUPDATER"] = "1"
	s.env["CLAUDE_CODE_TMPDIR"] = s.env["TMPDIR"]
	s.writeJSON(".claude.json", object{
		"hasCompletedOnboarding": true,
		"theme":                  "dark",
		"customApiKeyResponses":  object{"approved": []string{key}}, // it compares the last 20 characters
		"projects":               object{s.project: object{"hasTrustDialogAccepted": true, "hasCompletedProjectOnboarding": true}},
	})
}

func readMessages(_ string, body gjson.Result) turn {
	if !body.Get("tools.0").Exists() {
		return turn{aside: `{"title": "Mock task"}`}
	}
	var t turn
	for _, message := range body.Get("messages").Array() {
		content := message.Get("content")
		switch {
		case message.Get("role").Str == "assistant":
			t.step++
		case strings.Contains(content.Raw, "[SUGGESTION MODE"):
			return turn{}
		default:
			t.hear(content.Str + content.Get("#.text").Raw)
		}
	}
	return t
}

func writeMessages(out *stream, r reply) {
	if strings.HasSuffix(out.request.URL.Path, "/count_tokens") {
		out.whole(http.StatusOK, object{"input_tokens": 1000})
		return
	}
	out.send(object{"type": "message_start", "message": object{
		"id": out.name("msg"), "type": "message", "role": "assistant", "model": "claude-mock", "content": []object{},
		"usage": object{"input_tokens": 1200, "cache_creation_input_tokens": 300, "cache_read_input_tokens": 20000, "output_tokens": 1},
	}})
	out.send(object{"type": "content_block_start", "index": 0, "content_block": object{"type": "text", "text": ""}})
	out.spell(r, func(word string) object {
		return object{"type": "content_block_delta", "index": 0, "delta": object{"type": "text_delta", "text": word}}
	})
	out.send(object{"type": "content_block_stop", "index": 0})
	reason := "end_turn"
	if r.call.name != "" {
		reason = "tool_use"
		out.send(object{"type": "content_block_start", "index": 1, "content_block": object{
			"type": "tool_use", "id": out.name("toolu"), "name": r.call.name, "input": object{},
		}})
		out.send(object{"type": "content_block_delta", "index": 1, "delta": object{
			"type": "input_json_delta", "partial_json": toJSON(r.call.arguments),
		}})
		out.send(object{"type": "content_block_stop", "index": 1})
	}
	out.send(object{"type": "message_delta", "delta": object{"stop_reason": reason}, "usage": object{"output_tokens": 42}})
	out.send(object{"type": "message_stop"})
}
