//go:build live

package live

var pi = &agent{
	name:       "pi",
	npmPackage: "@earendil-works/pi-coding-agent",
	version:    "1.10.0",
	needsHooks: true,
	configure:  configurePi,
	model:      chatCompletions,
	tools: tools{
		run: func(command string) call { return call{"bash", object{"command": command}} },
		ask: call{"question", object{"question": question, "options": colours}},
	},
	screen: screen{
		ready:      `mock-1`,
		busy:       `Working|Retrying`,
		permission: `Allow this command\?`,
		question:   `enter select`,
	},
	keys:            keys{deny: []string{"Down", "Enter"}, interrupt: []string{"Escape"}},
	continuesDenied: true,
	recorder: recorder{
		// Extensions hear of an event in the order of their names, and this one must precede the dialogs.
		install: func(s *scratch) { s.copy("pi-recorder.js", ".pi/agent/extensions/a-recorder.js") },
	},
}

func configurePi(s *scratch, modelURL string) {
	s.env["PI_OFFLINE"] = "1"
	s.writeJSON(".pi/agent/settings.json", object{"defaultProvider": "mock", "defaultModel": "mock-1"})
	s.writeJSON(".pi/agent/models.json", object{"providers": object{"mock": object{
		"api":     "openai-completions",
		"baseUrl": modelURL + "/v1",
		"apiKey":  "made-up",
		"models":  []object{{"id": "mock-1", "name": "Mock One", "contextWindow": 100000, "maxTokens": 4000}},
	}}})
	s.copy("pi-dialogs.js", ".pi/agent/extensions/dialogs.js")
}
