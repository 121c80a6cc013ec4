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

// logged returns Working or Idle as the rollout of the pane's session has it, or None if that is not to be found.
func (w *watcher) logged(pane core.Pane) core.State {
	if w.rollout == "" || pane.Title != w.rolloutTitle {
		w.rolloutTitle, w.rollout = pane.Title, w.rolloutOf(pane, w.Folder(w.getenv))
	}
	for line := range tail.Lines(w.rollout, rolloutTail) {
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
func (a *adapter) rolloutOf(pane core.Pane, home string) string {
	id := a.sessionOf(pane, home)
	if id == "" || strings.Contains(pane.Usage.Transcript, id) {
		return pane.Usage.Transcript
	}
	if found, _ := fs.Glob(os.DirFS(home), "sessions/*/*/*/rollout-*-"+id+".jsonl"); len(found) == 1 {
		return filepath.Join(home, found[0])
	}
	return ""
}
