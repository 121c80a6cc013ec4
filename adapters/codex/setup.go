package codex

import (
	"fmt"
	"path/filepath"
	"strings"
	"unicode"

	"tmux-agent-state/core"
)

func setup() core.Setup {
	return core.Setup{
		Product: "Codex",
		File:    hooksFile,
		Events: []core.Event{
			{Name: "UserPromptSubmit"}, {Name: "PreToolUse", Matcher: questionTool + ".*"}, {Name: "PermissionRequest"},
			{Name: "PostToolUse"}, {Name: "Stop"}, {Name: "Interrupt"},
		},
		Timeout: 2, // seconds; more than 3 on Interrupt gives a warning at each start
		Off:     off,
		Trust:   trust,
		Note:    `Codex will say "Hooks need review" at its next start: choose "Trust all and continue". Until then the dots work.`,
	}
}

func hooksFile(getenv core.Getenv) string  { return filepath.Join(home(getenv), "hooks.json") }
func configFile(getenv core.Getenv) string { return filepath.Join(home(getenv), "config.toml") }

func off(getenv core.Getenv, hook core.Hook) []core.Setting {
	return []core.Setting{
		{File: configFile(getenv), Key: []string{"features", "hooks"}, Value: "false"},
		{File: configFile(getenv), Key: stateKey(getenv, hook, "enabled"), Value: "false"},
	}
}

// trust gives the hook as Codex hashes it: compact JSON with sorted keys and the defaults filled in.
func trust(getenv core.Getenv, hook core.Hook) core.Setting {
	matcher := ""
	if hook.Matcher != "" {
		matcher = fmt.Sprintf(`,"matcher":%q`, hook.Matcher)
	}
	identity := fmt.Sprintf(`{"event_name":%q,"hooks":[{"async":false,"command":%q,"timeout":%d,"type":"command"}]%s}`,
		snakeCase(hook.Name), hook.Command, hook.Timeout, matcher)
	return core.Setting{File: configFile(getenv), Key: stateKey(getenv, hook, "trusted_hash"), Value: identity}
}

func stateKey(getenv core.Getenv, hook core.Hook, name string) []string {
	dir := home(getenv)
	if real, err := filepath.EvalSymlinks(dir); err == nil && getenv("CODEX_HOME") != "" {
		dir = real // Codex resolves the variable, but not its default
	}
	return []string{"hooks", "state", fmt.Sprintf("%s/hooks.json:%s:%d:%d", dir, snakeCase(hook.Name), hook.Group, hook.Index), name}
}

func snakeCase(name string) string {
	var snake strings.Builder
	for i, r := range name {
		if i > 0 && unicode.IsUpper(r) {
			snake.WriteByte('_')
		}
		snake.WriteRune(unicode.ToLower(r))
	}
	return snake.String()
}
