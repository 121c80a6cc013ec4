package codex

import (
	"fmt"
	"path/filepath"
	"strings"
	"unicode"

	"tmux-agent-state/core"
)

// off adds the switch that Codex has for each single hook.
func (a *adapter) off(getenv core.Getenv, hook core.Hook) []core.Setting {
	return append(a.Setup.Off(getenv, hook), a.hookState(getenv, hook, "enabled", "false"))
}

// trust gives the hook as Codex hashes it: compact JSON with sorted keys and the defaults filled in.
func (a *adapter) trust(getenv core.Getenv, hook core.Hook) core.Setting {
	matcher := ""
	if hook.Matcher != "" {
		matcher = fmt.Sprintf(`,"matcher":%q`, hook.Matcher)
	}
	identity := fmt.Sprintf(`{"event_name":%q,"hooks":[{"async":false,"command":%q,"timeout":%d,"type":"command"}]%s}`,
		snakeCase(hook.Name), hook.Command, hook.Timeout, matcher)
	return a.hookState(getenv, hook, "trusted_hash", identity)
}

// hookState returns one of the settings that Codex keeps for a hook.
func (a *adapter) hookState(getenv core.Getenv, hook core.Hook, name, value string) core.Setting {
	dir := a.Folder(getenv)
	if real, err := filepath.EvalSymlinks(dir); err == nil && getenv("CODEX_HOME") != "" {
		dir = real // Codex resolves the variable, but not its default
	}
	id := fmt.Sprintf("%s/hooks.json:%s:%d:%d", dir, snakeCase(hook.Name), hook.Group, hook.Index)
	return core.Setting{File: filepath.Join(a.Folder(getenv), "config.toml"), Key: []string{"hooks", "state", id, name}, Value: value}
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
