package codex

import (
	"path/filepath"

	"tmux-agent-state/core"
)

func setup() core.Setup {
	return core.Setup{
		Product: "Codex",
		File:    func(getenv core.Getenv) string { return filepath.Join(home(getenv), "hooks.json") },
		Events: []core.Event{
			{Name: "UserPromptSubmit"}, {Name: "PreToolUse", Matcher: questionTool + ".*"}, {Name: "PermissionRequest"},
			{Name: "PostToolUse"}, {Name: "Stop"}, {Name: "Interrupt"},
		},
		Timeout: 2, // seconds; more than 3 on Interrupt gives a warning at each start
		Note:    `Codex will say "Hooks need review" at its next start: choose "Trust all and continue". Until then the dots work, but do not say what is asked.`,
	}
}
