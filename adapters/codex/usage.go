package codex

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"

	"tmux-agent-state/core"
	"tmux-agent-state/core/tail"
)

const rolloutTail = 4 << 20

// usage reads the last count of tokens in the rollout, and the model too if no hook has told it.
func usage(pane core.Pane, getenv core.Getenv) core.Usage {
	found := core.Usage{Transcript: pane.Usage.Transcript, Model: pane.Usage.Model}
	if id := sessionOf(pane, home(getenv)); id != "" && !strings.Contains(found.Transcript, id) {
		found = core.Usage{Transcript: rollout(id, home(getenv))}
	}
	for line := range tail.Lines(found.Transcript, rolloutTail) {
		if found.Used == 0 && strings.Contains(line, `"token_count"`) && gjson.Valid(line) {
			info := gjson.Get(line, "payload.info")
			found.Used, found.Window = info.Get("last_token_usage.total_tokens").Int(), info.Get("model_context_window").Int()
		} else if gjson.Get(line, "type").Str == "turn_context" {
			found.Model = cmp.Or(found.Model, gjson.Get(line, "payload.model").Str)
		}
		if found.Used > 0 && found.Model != "" {
			break
		}
	}
	return found
}

// sessionOf returns the only session whose name the pane's title shows, or "".
func sessionOf(pane core.Pane, home string) string {
	thread, _ := titleItems(pane.Title)
	if thread == "" {
		return ""
	}
	names, _ := threadNames(home)
	only := ""
	for id, name := range names {
		if shows(thread, name) {
			if only != "" {
				return ""
			}
			only = id
		}
	}
	return only
}

func rollout(id, home string) string {
	if found, _ := fs.Glob(os.DirFS(home), "sessions/*/*/*/rollout-*-"+id+".jsonl"); len(found) == 1 {
		return filepath.Join(home, found[0])
	}
	return ""
}
