// Package copilot is what a description cannot say of GitHub Copilot CLI: its session's log and its dialogs.
package copilot

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strconv"
	"time"

	"github.com/tidwall/gjson"

	"tmux-agent-state/adapters/tool"
	"tmux-agent-state/core"
	"tmux-agent-state/core/observe/proc"
	"tmux-agent-state/core/observe/tail"
)

const (
	// rowOutlasts is how long the status row may go on saying Working after a turn.
	rowOutlasts = 3 * time.Second
	// searchEvery spaces the searches for the session, which look into the folder of every session there has been.
	searchEvery = 2 * time.Second
	logTail     = 1 << 20
)

// Extend adds the session's log to a described agent.
func Extend(agent *core.Agent) {
	described := *agent
	agent.Hook = func(call core.Call) (core.Report, bool) {
		report, ok := described.Hook(call)
		report.DeferToTitle = report.State == core.Blocked // a busy machine draws the dialog a second later, so the screen must tell
		return report, ok
	}
	agent.Watch = func(process core.Process, getenv core.Getenv) func(core.View) core.Evidence {
		logs := proc.Path(process.PID, filepath.Join(described.Folder(getenv), "logs"))
		return (&watcher{
			shown:    foreground{folder: logs, pid: proc.InnerPID(process.PID)},
			screen:   described.Authority(process, getenv),
			sessions: proc.Path(process.PID, filepath.Join(described.Folder(getenv), "session-state")),
			lock:     "inuse." + strconv.Itoa(proc.InnerPID(process.PID)) + ".lock",
		}).read
	}
}

// watcher corrects the screen by the log. Only the screen shows every dialog, and only the log tells at once how a turn ended.
type watcher struct {
	screen         func(core.View) core.Evidence
	sessions, lock string
	shown          foreground

	id       string
	searched core.UnixMicro
	// last is what the log said when it had that size.
	last core.Claim
	size int64
}

func (w *watcher) read(view core.View) core.Evidence {
	w.find(view)
	view.Pane.HookActive = view.Pane.HookActive && w.id == "" // no hook tells of a turn that /clear ends
	evidence, logged, pane := w.screen(view), w.readLog(), view.Pane
	evidence.Conversation.ID, evidence.Tracked = w.id, w.size > 0
	switch {
	case evidence.State == core.Blocked:
	case w.id != "" && w.size == 0: // this session has had no turn that could finish
		evidence.Quiet = evidence.State == core.Idle
	case logged.State == core.Working && pane.State.Active(): // a menu or a narrow pane may hide the row
		evidence.Claim, evidence.Cause, evidence.Settling = core.Claim{State: core.Working}, core.ByFile, false
	case logged.State != core.Idle, pane.Last.State == core.Working && pane.Last.At > logged.At: // a hook knows of a newer turn
	case logged.At.Within(rowOutlasts, view.Now):
		logged.At = 0 // the log is written late, so a queued prompt gets the whole delay to show
		evidence.Claim, evidence.Cause, evidence.Settling = logged, core.ByFile, false
	}
	return evidence
}

// find keeps id that of the session on the screen. If the process's log does not tell, it takes one whose folder has
// the process's lock, which a resumed session lacks at first. Of several, it prefers the one that a hook has named.
func (w *watcher) find(view core.View) {
	if id := w.shown.session(view.Now); id != "" {
		w.id = id
		return
	}
	for _, id := range []string{view.Pane.Conversation.ID, w.id} {
		if _, err := os.Stat(filepath.Join(w.sessions, id, w.lock)); err == nil {
			w.id = id
			return
		}
	}
	w.id = ""
	if w.searched.Within(searchEvery, view.Now) {
		return
	}
	w.searched = view.Now
	var newest time.Time
	locks, _ := fs.Glob(os.DirFS(w.sessions), "*/"+w.lock)
	for _, lock := range locks { // a killed process with the same pid may have left one
		if info, err := os.Stat(filepath.Join(w.sessions, lock)); err == nil && info.ModTime().After(newest) {
			w.id, newest = path.Dir(lock), info.ModTime()
		}
	}
}

func (w *watcher) readLog() core.Claim {
	log := filepath.Join(w.sessions, w.id, "events.jsonl")
	if info, err := os.Stat(log); err != nil {
		w.last, w.size = core.Claim{}, 0
	} else if info.Size() != w.size {
		w.last, w.size = lastState(log), info.Size()
	}
	return w.last
}

// lastState returns Working in a request to the model or in its tools, Idle with the time of a turn's end, or else None.
func lastState(log string) core.Claim {
	requestEnded := false
	for text := range tail.Lines(log, logTail) {
		line := gjson.Parse(text)
		if !gjson.Valid(text) || line.Get("agentId").Str != "" || line.Get("data.parentToolCallId").Str != "" {
			continue
		}
		claim := core.Claim{State: core.Idle}
		switch kind := line.Get("type").Str; {
		case kind == "abort":
			claim.Quiet = true
		case kind == "session.error":
			claim = tool.Failure(line.Get("data.message").Str)
		case kind == "assistant.message" && requestEnded && line.Get("data.toolRequests.#").Int() == 0:
		case kind == "assistant.turn_start" && !requestEnded:
			return core.Claim{State: core.Working}
		case kind == "assistant.message" && requestEnded, kind == "assistant.turn_start", kind == "user.message", kind == "session.resume", kind == "session.shutdown":
			return core.Claim{}
		default:
			requestEnded = requestEnded || kind == "assistant.turn_end"
			continue
		}
		claim.At = core.At(line.Get("timestamp").Time())
		return claim
	}
	return core.Claim{}
}
