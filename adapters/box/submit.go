package box

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"

	"tmux-agent-state/core"
)

// ClaudeSubmit returns the key that submits a prompt by Claude Code's keybindings.json, or "".
func ClaudeSubmit(folder string) string {
	var bound []string
	for _, block := range settings(folder, "keybindings.json").Get(`bindings.#(context=="Chat")#.bindings`).Array() {
		block.ForEach(func(key, action gjson.Result) bool {
			if action.Str == "chat:submit" {
				bound = append(bound, key.Str)
			}
			return true
		})
	}
	return firstKey(bound)
}

// OpencodeSubmit is the same for opencode's tui.json, and for the cli.json of opencode 2.
func OpencodeSubmit(folder string) string {
	var bound []string
	for _, name := range []string{"cli.json", "tui.jsonc", "tui.json"} {
		for _, keys := range settings(folder, name).Get(`keybinds.[input\.submit,input_submit].@flatten`).Array() {
			bound = append(bound, strings.Split(keys.Str, ",")...)
		}
	}
	return firstKey(bound)
}

// PiSubmit is the same for pi's keybindings.json.
func PiSubmit(folder string) string {
	var bound []string
	for _, key := range settings(folder, "keybindings.json").Get(`tui\.input\.submit`).Array() {
		bound = append(bound, key.Str)
	}
	return firstKey(bound)
}

// settings is empty for a file that cannot be read.
func settings(folder, name string) gjson.Result {
	text, _ := os.ReadFile(filepath.Join(folder, name))
	return gjson.Parse(commentLine().ReplaceAllString(strings.TrimPrefix(string(text), "\ufeff"), ""))
}

var (
	commentLine = core.NewPattern(`(?m)^\s*//.*$`)
	// controlKey leaves out the keys that may end or suspend a program, and those that are Tab, Enter and Backspace.
	controlKey = core.NewPattern(`\Actrl\+[abe-gj-ln-y]\z`)
	// enterKeys has the bytes of two, which tmux would send as a plain Enter unless its extended keys are on.
	enterKeys = map[string]string{
		"alt+enter": "M-Enter", "meta+enter": "M-Enter", "shift+enter": "\x1b[13;2u", "ctrl+enter": "\x1b[13;5u",
	}
)

// firstKey returns the first of an agent's names for keys that tmux can send, as tmux takes it.
func firstKey(names []string) string {
	for _, name := range names {
		name = strings.ReplaceAll(strings.ToLower(strings.TrimSpace(name)), "return", "enter")
		if controlKey.Match(name) {
			return "C-" + strings.TrimPrefix(name, "ctrl+")
		}
		if key := enterKeys[name]; key != "" {
			return key
		}
	}
	return ""
}
