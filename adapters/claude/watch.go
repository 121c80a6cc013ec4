package claude

import (
	"time"

	"tmux-agent-state/core"
)

const (
	// clearDelay outlasts the moment for which /clear makes the file say busy.
	clearDelay = 150 * time.Millisecond
	// transcriptDelay is how long after the file the transcript may tell how a turn ended.
	transcriptDelay = 500 * time.Millisecond
)

func watch(process core.Process, getenv core.Getenv) func(core.View) core.Evidence {
	file, dir := newSessionFile(process.ProcessID, getenv), configDir(getenv)
	var starting, ending core.Debounce
	return func(view core.View) core.Evidence {
		session := file.read()
		evidence := core.Evidence{Cause: core.ByFile, File: session.file, Tracked: session.state() != core.None}
		claim := core.Claim{State: session.state(), At: session.changed}
		ended := claim.State == core.Idle && view.Pane.State == core.Working
		outcome := unknown
		if ended {
			outcome, claim.Question = turnEnd(session.transcript(dir), session.changed)
		}
		started := claim.State == core.Working && view.Pane.State == core.Idle
		evidence.Settling = starting.Pending(started, clearDelay, view.Now)
		evidence.Settling = ending.Pending(outcome == unfinished && !session.menuOpen(), transcriptDelay, view.Now) || evidence.Settling
		if outcome == unfinished && session.menuOpen() { // a menu opened in mid-turn hides the status
			claim.State = core.Working
		}
		// With no transcript: hooks that began a turn would have ended it, had it finished.
		claim.Quiet = ended && outcome != finished && (outcome != unknown || view.Pane.HookActive)
		if claim.State == core.Blocked {
			claim.Message = session.waitingFor
		}
		evidence.Claim = claim
		return evidence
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
