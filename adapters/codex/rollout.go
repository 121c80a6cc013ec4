package codex

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"

	"tmux-agent-state/adapters/tool"
	"tmux-agent-state/core"
	"tmux-agent-state/core/observe/tail"
)

const rolloutTail = 4 << 20

func lastTurn(rollout string) core.Claim {
	var turn core.Claim
	for line := range tail.Lines(rollout, rolloutTail) {
		event := gjson.Get(line, "payload")
		switch kind := event.Get("type").Str; {
		case turn.Outcome == core.Limited: // the count before the end has the reset
			if turn.ResetsAt = resetOf(event.Get("rate_limits")); turn.ResetsAt != 0 || kind == "task_started" {
				return turn
			}
		case kind == "task_started":
			return core.Claim{State: core.Working}
		case kind == "turn_aborted":
			return core.Claim{State: core.Idle, Quiet: true, Ending: core.Ending{Outcome: core.Interrupted}}
		case kind == "task_complete" && !event.Get("error").IsObject():
			return core.Claim{State: core.Idle, Ending: core.Ending{Outcome: core.Done, Answer: event.Get("last_agent_message").Str}}
		case kind == "task_complete":
			if turn = tool.Failure(event.Get("error.message").Str); event.Get("error.codex_error_info").Str == "usage_limit_exceeded" {
				turn.Outcome = core.Limited
			}
			if turn.Outcome != core.Limited {
				return turn
			}
		}
	}
	return turn
}

func finishes(line string) bool { return gjson.Get(line, "payload.type").Str == "task_complete" }

// resetOf returns when the last of the windows that are used up resets.
func resetOf(limits gjson.Result) (at int64) {
	for _, window := range []gjson.Result{limits.Get("primary"), limits.Get("secondary")} {
		if window.Get("used_percent").Num >= 100 {
			at = max(at, window.Get("resets_at").Int())
		}
	}
	return at
}

// rolloutOf prefers the session that the title names, which knows of a /resume that no hook has told.
func (a *adapter) rolloutOf(pane core.Pane, home string) string {
	thread, _ := a.titleItems(pane.Title)
	if named := sessionOf(thread, pane.Conversation.ID, home); named.id != "" {
		return findRollout(named.id, pane.Usage.Transcript, home)
	}
	return pane.Usage.Transcript
}

// findRollout returns a session's rollout, or "". It tries the known one first.
func findRollout(id, known, home string) string {
	if id == "" {
		return ""
	}
	if strings.Contains(known, id) {
		return known
	}
	if found, _ := fs.Glob(os.DirFS(home), "sessions/*/*/*/rollout-*-"+id+".jsonl"); len(found) == 1 {
		return filepath.Join(home, found[0])
	}
	return ""
}
