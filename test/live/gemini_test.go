//go:build live

package live

import (
	"net/http"
	"strings"

	"github.com/tidwall/gjson"
)

var gemini = &agent{
	name:       "gemini",
	npmPackage: "@google/gemini-cli",
	version:    "0.72.0",
	relaunches: true,
	configure:  configureGemini,
	model:      dialect{read: readContents, write: writeContents},
	tools: tools{
		run: func(command string) call {
			return call{"run_shell_command", object{"command": command, "description": "Run the step"}}
		},
		ask: call{"ask_user", object{"questions": []object{
			{"type": "choice", "question": question, "header": "Colour", "options": colours},
		}}},
		delegate: []reply{callAfterThought(call{"invoke_agent", object{"agent_name": "generalist", "prompt": childPrompt}})},
		report:   call{"complete_task", object{"result": object{"response": "Done."}}},
	},
	screen: screen{
		ready:      `Type your message`,
		busy:       `esc to cancel|[⠁-⣿] Executing Hook`, // a hook's notice covers all but the spinner
		permission: `Allow once`,
		question:   `Answer Questions`,
	},
	keys: keys{deny: []string{"3"}, interrupt: []string{"Escape"}},
	recorder: recorder{
		install: func(s *scratch) {
			settings := geminiSettings()
			settings["hooks"] = recordingHooks(s, `
				SessionStart SessionEnd BeforeAgent AfterAgent BeforeTool AfterTool Notification
				BeforeModel AfterModel BeforeToolSelection PreCompress`)
			s.writeJSON(".gemini/settings.json", settings)
		},
		logs:  map[string]string{".gemini/tmp/*/chats/*.jsonl": "chat"},
		omit:  `<session_context>`,
		empty: "llm_request.messages",
	},
}

func geminiSettings() object {
	return object{
		"general":  object{"enableAutoUpdate": false, "enableAutoUpdateNotification": false},
		"privacy":  object{"usageStatisticsEnabled": false},
		"security": object{"auth": object{"selectedType": "gemini-api-key"}},
		"model":    object{"name": "gemini-2.5-pro"},
	}
}

func configureGemini(s *scratch, modelURL string) {
	s.env["GOOGLE_GEMINI_BASE_URL"] = modelURL
	s.env["GEMINI_API_KEY"] = "made-up"
	s.writeJSON(".gemini/settings.json", geminiSettings())
	s.writeJSON(".gemini/trustedFolders.json", object{s.project: "TRUST_FOLDER"})
}

func isGeminiTurn(path string) bool {
	return strings.HasSuffix(path, ":streamGenerateContent")
}

func readContents(path string, body gjson.Result) turn {
	if !isGeminiTurn(path) {
		return turn{aside: "{}"}
	}
	var t turn
	for _, part := range body.Get(`contents.#(role=="user")#.parts|@flatten`).Array() {
		t.hear(part.Get("text").Str)
		if part.Get("functionResponse").Exists() {
			t.step++
		}
	}
	return t
}

func writeContents(out *stream, r reply) {
	chunk := func(part object, finish any) object {
		return object{
			"candidates":    []object{{"content": object{"role": "model", "parts": []object{part}}, "finishReason": finish}},
			"usageMetadata": object{"promptTokenCount": 50000, "candidatesTokenCount": 100, "totalTokenCount": 50100},
		}
	}
	if !isGeminiTurn(out.request.URL.Path) {
		body := chunk(object{"text": r.text}, "STOP")
		body["totalTokens"] = 1000 // in case it was counting them
		out.whole(http.StatusOK, body)
		return
	}
	out.spell(r, func(word string) object { return chunk(object{"text": word}, nil) })
	last := object{"text": "\n"}
	if r.call.name != "" {
		last = object{"functionCall": object{"name": r.call.name, "args": r.call.arguments}}
	}
	out.send(chunk(last, "STOP"))
}
