package codex

import (
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"

	"tmux-agent-state/core"
	"tmux-agent-state/core/observe/tail"
)

const indexTail = 1 << 20

// paneOf returns the pane of a session: the only Codex pane with its directory and its thread's name.
func (a *adapter) paneOf(payload gjson.Result, panes []core.Pane, home string) (core.Pane, bool) {
	names, taken := threadNames(home)
	name, cwd := names[payload.Get("session_id").Str], payload.Get("cwd").Str
	var matches []core.Pane
	for _, pane := range panes {
		thread, dir := a.titleItems(pane.Title)
		if pane.Dir != cwd && dir != filepath.Base(cwd) {
			continue
		}
		// Until the model has named a thread, its title has no name or the start of its first prompt.
		prompt := payload.Get("prompt")
		unnamed := !taken[thread] && (thread == "" || !prompt.Exists() || shows(thread, prompt.Str))
		if name != "" && shows(thread, name) || name == "" && unnamed {
			matches = append(matches, pane)
		}
	}
	if len(matches) != 1 {
		return core.Pane{}, false
	}
	return matches[0], true
}

// titleItems returns the thread's name, which may itself hold a bar, and the directory's. They follow the activity.
func (a *adapter) titleItems(title string) (thread, dir string) {
	for _, activity := range a.TitleStates {
		if activity == nil {
			continue
		}
		if at := activity().FindStringIndex(title); at != nil && at[0] == 0 {
			title = strings.TrimPrefix(title[at[1]:], " | ")
		}
	}
	if at := strings.LastIndex(title, " | "); at >= 0 {
		return title[:at], title[at+len(" | "):]
	}
	return "", title
}

// shows reports whether a title's item is this text, which the title cuts short if it is long.
func shows(item, text string) bool {
	text = strings.Join(strings.Fields(text), " ")
	start, cut := strings.CutSuffix(item, "...")
	return item == text || cut && strings.HasPrefix(text, start)
}

// threadNames returns each session's latest name, and the set of all names.
func threadNames(home string) (bySession map[string]string, taken map[string]bool) {
	bySession, taken = map[string]string{}, map[string]bool{}
	for line := range tail.Lines(filepath.Join(home, "session_index.jsonl"), indexTail) {
		id, name := gjson.Get(line, "id").Str, gjson.Get(line, "thread_name").Str
		if name != "" && bySession[id] == "" {
			bySession[id], taken[name] = name, true
		}
	}
	return bySession, taken
}
