//go:build live

package live

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"
)

const (
	codexReady  = `(?s)› Ask Codex.*GPT-`
	codexReview = `Hooks need review`
)

var codex = &agent{
	name:       "codex",
	npmPackage: "@openai/codex",
	version:    "0.177.3",
	configure:  configureCodex,
	greet:      trustCodexHooks,
	model:      dialect{read: readResponses, write: writeResponses},
	tools: tools{
		run: func(command string) call {
			return call{"exec_command", object{
				"cmd": command, "yield_time_ms": 30000,
				"sandbox_permissions": "require_escalated", "justification": "May I leave the sandbox?",
			}}
		},
		ask: call{"request_user_input", object{"questions": []object{
			{"id": "colour", "question": question, "header": "Colour", "options": colours},
		}}},
		delegate: []reply{
			callAfterThought(call{"collaboration.spawn_agent", object{"task_name": "child", "message": childPrompt}}),
			{text: "I will wait for it.", call: call{"collaboration.wait_agent", object{"timeout_ms": 30000}}},
		},
	},
	screen: screen{
		ready:      codexReady,
		busy:       `esc to interrupt`,
		permission: `Would you like to run`,
		question:   `to submit answer`,
	},
	keys:         keys{deny: []string{"3"}, interrupt: []string{"Escape"}},
	questionMode: "/plan",
	recorder: recorder{
		install: func(s *scratch) {
			s.writeJSON(".codex/hooks.json", object{"hooks": recordingHooks(s, `
				SessionStart SessionEnd UserPromptSubmit Stop Interrupt PreToolUse PostToolUse PermissionRequest
				PreModelRequest PostModelRequest SubagentStart SubagentStop PreCompact PostCompact`)})
		},
		logs: map[string]string{".codex/sessions/*/*/*/*.jsonl": "rollout", ".codex/session_index.jsonl": "index"},
		omit: `"role":"developer"|"type":"world_state"`,
	},
}

const codexConfig = `model = "gpt-6.2-sol"
model_provider = "mock"
approval_policy = "on-request"
sandbox_mode = "workspace-write"
check_for_update_on_startup = false
analytics.enabled = false

[model_providers.mock]
name = "Mock"
base_url = %q
env_key = "MOCK_API_KEY"
wire_api = "responses"

[projects.%q]
trust_level = "trusted"
`

func configureCodex(s *scratch, modelURL string) {
	s.env["MOCK_API_KEY"] = "made-up"
	s.write(".codex/config.toml", fmt.Sprintf(codexConfig, modelURL+"/v1", s.project))
	s.t.Cleanup(func() { removeCodexSockets(s) })
}

// removeCodexSockets deletes what the daemon keeps outside HOME and links to.
func removeCodexSockets(s *scratch) {
	for _, link := range glob(s.home + "/.codex/app-server-*/*.sock") {
		if socket, err := filepath.EvalSymlinks(link); err == nil {
			for _, path := range glob(socket + "*") {
				_ = os.Remove(path) // the daemon may have been quicker
			}
		}
	}
}

func trustCodexHooks(p *pane) {
	p.await(codexReview + "|" + codexReady)
	if p.shows(codexReview) {
		p.hold(typingPause)
		p.press("2")
		p.await(`› 2\. Trust all`)
		p.press("Enter")
	}
}

func readResponses(_ string, body gjson.Result) turn {
	if body.Get("text.format.schema.properties.title").Exists() {
		// Thread names tell panes apart, so each session gets its own.
		var t turn
		t.hear(body.Get("input").Raw)
		return turn{aside: toJSON(object{"title": "Mock " + t.script})}
	}
	var t turn
	for _, item := range body.Get("input").Array() {
		if item.Get("role").Str == "user" || item.Get("type").Str == "agent_message" {
			t.hear(item.Get("content").Raw)
		} else if strings.HasSuffix(item.Get("type").Str, "call_output") {
			t.step++
		}
	}
	return t
}

func writeResponses(out *stream, r reply) {
	out.send(object{"type": "response.created", "response": object{"id": out.name("resp")}})
	message := object{"type": "message", "role": "assistant", "id": out.name("msg"), "content": []object{}}
	if r.call.name != "" {
		message["phase"] = "commentary"
	}
	out.send(object{"type": "response.output_item.added", "item": message})
	out.spell(r, func(word string) object {
		return object{"type": "response.output_text.delta", "item_id": message["id"], "delta": word}
	})
	message["content"] = []object{{"type": "output_text", "text": r.text}}
	out.send(object{"type": "response.output_item.done", "item": message})
	if r.call.name != "" {
		out.send(object{"type": "response.output_item.done", "item": codexCall(out.name("call"), r.call)})
	}
	out.send(object{"type": "response.completed", "response": object{
		"id": out.name("resp"), "usage": object{"input_tokens": 50000, "output_tokens": 100, "total_tokens": 50100},
	}})
}

func codexCall(id string, c call) object {
	if c.name == "exec_command" {
		// The model reaches this tool only through JavaScript.
		source := "// @exec: {\"yield_time_ms\": 120000}\ntext(await tools.exec_command(" + toJSON(c.arguments) + "))"
		return object{"type": "custom_tool_call", "id": id, "call_id": id, "name": "exec", "input": source}
	}
	item := object{"type": "function_call", "id": id, "call_id": id, "name": c.name, "arguments": toJSON(c.arguments)}
	if namespace, name, ok := strings.Cut(c.name, "."); ok {
		item["namespace"], item["name"] = namespace, name
	}
	return item
}
