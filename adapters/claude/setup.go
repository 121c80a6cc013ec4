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
		Managed: core.Managed{
			Files: []string{
				"/etc/claude-code/managed-settings.json",
				"/etc/claude-code/managed-settings.d/*.json",
				"/Library/Application Support/ClaudeCode/managed-settings.json",
				"/Library/Application Support/ClaudeCode/managed-settings.d/*.json",
			},
			NoHooks: []string{"allowManagedHooksOnly", "disableAllHooks"},
		},
		NoTitle: "CLAUDE_CODE_DISABLE_TERMINAL_TITLE",
		EnvKey:  "env",
	}
}

func settingsFile(getenv core.Getenv) string {
	return filepath.Join(configDir(getenv), "settings.json")
}
