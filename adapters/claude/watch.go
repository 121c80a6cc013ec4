package claude

import (
	"os"
	"path/filepath"
	"slices"
	"time"

	"tmux-agent-state/core"
	"tmux-agent-state/core/observe/proc"
)

const (
	// clearDelay outlasts the moment for which /clear makes the file say busy.
	clearDelay = 150 * time.Millisecond
	// transcriptDelay is how long after the file the transcript may tell how a turn ended.
	transcriptDelay = 500 * time.Millisecond
)

// watcher reads one running Claude Code by its session file.
type watcher struct {
	folder           string
	file             sessionFile
	starting, ending core.Debounce
	limit            limitWait
	titles           titles
}

func (a adapter) watch(process core.Process, getenv core.Getenv) func(core.View) core.Evidence {
	folder := a.Folder(getenv)
	w := &watcher{folder: folder, file: fileOf(process.ProcessID, folder)}
	if proc.InnerPID(process.PID) == process.PID {
		return w.read
	}
	// Two sandboxes often give their agents the same pid, and so the same file. It names the later one,
	// and both write their status to it. Each is then read as its description says.
	described := a.Authority(process, getenv)
	shared := slices.ContainsFunc(proc.Namesakes(process.PID), func(other core.Process) bool { return a.sharesFolder(other, w.file.path) })
	return func(view core.View) core.Evidence {
		if evidence := w.read(view); !shared && evidence.Conversation.ID != "" {
			return evidence
		}
		evidence := described(view)
		evidence.File = w.file.path
		return evidence
	}
}

// sharesFolder reports whether a process is a Claude Code that keeps its session file in the same folder as this file.
func (a adapter) sharesFolder(process core.Process, file string) bool {
	theirs, _ := os.Stat(filepath.Dir(fileOf(process.ProcessID, a.Folder(proc.Env(process.PID))).path))
	ours, _ := os.Stat(filepath.Dir(file))
	// A process that has ended meanwhile seems to have our environment and mounts. It has lost its arguments too.
	return a.Runs(process) && os.SameFile(ours, theirs) && len(proc.Args(process.PID)) > 0
}

func (w *watcher) read(view core.View) core.Evidence {
	session := w.file.read(view.Now)
	claim := core.Claim{State: session.state(), At: session.changed}
	ended := claim.State == core.Idle && view.Pane.State == core.Working
	outcome := unknown
	if ended {
		var end core.Claim
		w.limit = limitWait{path: session.transcript(w.folder)}
		outcome, end = turnEnd(w.limit.path, session.changed)
		claim.Question, claim.Message, claim.Ending = end.Question, end.Message, end.Ending
		if claim.Outcome == core.Limited {
			notice, _ := lastNotice(w.limit.path)
			claim.Resumes = goesOn.Match(notice)
		}
	} else if claim.State == core.Idle && view.Pane.State == core.Idle && view.Pane.Outcome == core.Limited {
		if w.limit.path == "" {
			w.limit.path = session.transcript(w.folder)
		}
		claim = w.limit.amend(claim, view.Pane)
	}
	starting := w.starting.Pending(claim.State == core.Working && view.Pane.State == core.Idle, clearDelay, view.Now)
	ending := w.ending.Pending(outcome == unfinished && !session.menuOpen(), transcriptDelay, view.Now)
	if outcome == unfinished && session.menuOpen() { // a menu opened in mid-turn hides the status
		claim.State = core.Working
	}
	// With no transcript, a turn counts as interrupted if a hook began it and none has ended it.
	claim.Quiet = ended && outcome != finished && (outcome != unknown || view.Pane.HookActive)
	if claim.State == core.Blocked {
		claim.Message = session.waitingFor
	}
	title := w.titles.own(session, view.Pane.State == core.Working)
	return core.Evidence{
		Claim: claim, Cause: core.ByFile, File: session.file, Conversation: core.Conversation{ID: session.id, Title: title},
		Headless: session.headless, Tracked: session.state() != core.None, Settling: starting || ending,
	}
}

func (s session) menuOpen() bool { return s.status == "waiting" && s.waitingFor == "dialog open" }

func (s session) state() core.State {
	switch {
	case s.status == "idle" || s.status == "shell" || s.menuOpen():
		return core.Idle
	case s.status == "busy":
		return core.Working
	case s.status == "waiting":
		return core.Blocked
	}
	return core.None
}
