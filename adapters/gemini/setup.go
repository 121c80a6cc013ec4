package gemini

import (
	"cmp"
	"path/filepath"

	"tmux-agent-state/core"
)

func setup() core.Setup {
	return core.Setup{
		Product: "Gemini CLI",
		File: func(getenv core.Getenv) string {
			return filepath.Join(cmp.Or(getenv("GEMINI_CLI_HOME"), getenv("HOME")), ".gemini", "settings.json")
		},
		Events: []core.Event{
			{Name: "BeforeAgent"}, {Name: "BeforeTool", Matcher: questionTool}, {Name: "Notification"},
			{Name: "AfterTool"}, {Name: "AfterAgent"},
		},
		Timeout: 5000, // milliseconds
		Note:    "Gemini CLI runs no hook in a folder that you have not trusted. There the dots work, but do not say what is asked.",
	}
}
