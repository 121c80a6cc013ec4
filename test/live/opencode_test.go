//go:build live

package live

var opencode = &agent{
	name:       "opencode",
	npmPackage: "opencode-ai",
	version:    "1.19.5",
	needsHooks: true,
	configure:  configureOpencode,
	model:      chatCompletions,
	tools: tools{
		run: func(command string) call { return call{"bash", object{"command": command}} },
		ask: call{"question", object{"questions": []object{{"question": question, "header": "Colour", "options": colours}}}},
		delegate: []reply{
			callAfterThought(call{"task", object{"description": "Do a part", "prompt": childPrompt, "subagent_type": "general"}}),
		},
	},
	screen: screen{
		ready:      `Ask anything`,
		busy:       `esc (again to )?interrupt`,
		permission: `Permission required`,
		question:   `esc dismiss`,
	},
	keys: keys{deny: []string{"Right", "Right", "Enter"}, interrupt: []string{"Escape", "Escape"}},
	recorder: recorder{
		install: func(s *scratch) { s.copy("opencode-recorder.js", ".config/opencode/plugins/recorder.js") },
	},
}

func configureOpencode(s *scratch, modelURL string) {
	s.writeJSON(".config/opencode/opencode.json", object{
		"autoupdate":        false,
		"share":             "disabled",
		"model":             "mock/mock-1",
		"enabled_providers": []string{"mock"},
		"permission":        object{"bash": "ask"},
		"provider": object{"mock": object{
			"npm":     "@ai-sdk/openai-compatible",
			"name":    "Mock",
			"options": object{"baseURL": modelURL + "/v1", "apiKey": "made-up"},
			"models":  object{"mock-1": object{"name": "Mock One", "limit": object{"context": 100000, "output": 4000}}},
		}},
	})
	// With any plugin, opencode first installs this package, which offline takes over a minute to fail.
	s.write(".config/opencode/node_modules/.keep", "")
	s.writeJSON(".config/opencode/package-lock.json", object{
		"packages": object{"": object{"dependencies": object{"@opencode-ai/plugin": "*"}}},
	})
}
