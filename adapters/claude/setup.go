package claude

import (
	"path/filepath"

	"tmux-agent-state/core"
)

func setup() core.Setup {
	return core.Setup{
		Product: "Claude Code",
		File:    settingsFile,
		// An event that a version does not know stops it at a warning, so these are all known to 2.1.286. Interrupt is not.
		Events: []core.Event{
			{Name: "SessionStart"}, {Name: "UserPromptSubmit"}, {Name: "PermissionRequest"}, {Name: "Elicitation"},
			{Name: "ElicitationResult"}, {Name: "PostToolUse"}, {Name: "PostToolUseFailure"}, {Name: "Notification"},
			{Name: "Stop"}, {Name: "StopFailure"}, {Name: "SessionEnd"},
		},
		Timeout: 5, // seconds
		Off: func(getenv core.Getenv, _ core.Hook) []core.Setting {
			return []core.Setting{{File: settingsFile(getenv), Key: []string{"disableAllHooks"}, Value: "true"}}
		},
	}
}

func settingsFile(getenv core.Getenv) string {
	return filepath.Join(configDir(getenv), "settings.json")
}
