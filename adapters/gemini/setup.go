package gemini

import (
	"cmp"
	"path/filepath"

	"tmux-agent-state/core"
)

// hookName is what the status row shows in place of the command, and what /hooks disable takes.
const hookName = "agent-state"

func setup() core.Setup {
	return core.Setup{
		Product: "Gemini CLI",
		File:    settingsFile,
		// For three seconds after any hook, Gemini CLI shows a notice in place of its own progress row, so they are few.
		Events:   []core.Event{{Name: "BeforeAgent"}, {Name: "BeforeTool", Matcher: questionTool}, {Name: "Notification"}, {Name: "AfterAgent"}},
		Timeout:  5000, // milliseconds
		HookName: hookName,
		Off: func(getenv core.Getenv, _ core.Hook) []core.Setting {
			return []core.Setting{
				{File: settingsFile(getenv), Key: []string{"hooksConfig", "enabled"}, Value: "false"},
				{File: settingsFile(getenv), Key: []string{"hooksConfig", "disabled"}, Value: hookName},
			}
		},
		Note: "Gemini CLI runs no hook in a folder that you have not trusted. The dots work there too.",
	}
}

func settingsFile(getenv core.Getenv) string {
	return filepath.Join(cmp.Or(getenv("GEMINI_CLI_HOME"), getenv("HOME")), ".gemini", "settings.json")
}
