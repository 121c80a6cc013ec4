package codex

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"

	"tmux-agent-state/core"
	"tmux-agent-state/core/tail"
)

const rolloutTail = 4 << 20

// rolloutReader follows the log of the session that a pane shows.
type rolloutReader struct {
	home        func() string
	title, path string
}

// turn returns Working or Idle as the rollout has it, or None if that is not to be found.
func (r *rolloutReader) turn(pane core.Pane) core.State {
	if r.path == "" || pane.Title != r.title {
		r.title, r.path = pane.Title, rolloutOf(pane, r.home())
	}
	for line := range tail.Lines(r.path, rolloutTail) {
		switch gjson.Get(line, "payload.type").Str {
		case "task_started":
			return core.Working
		case "task_complete", "turn_aborted":
			return core.Idle
		}
	}
	return core.None
}

// rolloutOf prefers the session that the title names, which knows of a /resume that no hook has told.
func rolloutOf(pane core.Pane, home string) string {
	id := sessionOf(pane, home)
	if id == "" || strings.Contains(pane.Usage.Transcript, id) {
		return pane.Usage.Transcript
	}
	if found, _ := fs.Glob(os.DirFS(home), "sessions/*/*/*/rollout-*-"+id+".jsonl"); len(found) == 1 {
		return filepath.Join(home, found[0])
	}
	return ""
}
