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

	"tmux-agent-state/adapters/source"
	"tmux-agent-state/adapters/tool"
	"tmux-agent-state/core"
	"tmux-agent-state/core/decide/timing"
	"tmux-agent-state/core/observe/proc"
	"tmux-agent-state/core/observe/tail"
)

const logTail = 1 << 20

// waitsForShells is in the title, and at the start of the status row, after a turn that has left a shell running.
var waitsForShells = core.NewPattern(` - Waiting for background shells? - GitHub Copilot\z|^─{20}.*\n \S Waiting for background shells?\b.*(\n .*)*\s*\z`)

// Extend adds the session's log to a described agent. Only the screen shows every dialog, and only the log tells at once how a turn ended.
func Extend(described *source.Described) {
	agent := described.Agent
	hook := agent.Hook
	agent.Hook = func(call core.Call) (core.Report, bool) {
		report, ok := hook(call)
		if gjson.Get(call.Payload, "agent_id").Str != "" && report.State != core.Blocked { // a subagent's turn is not the session's
			return core.Report{}, false
		}
		report.SourceDecides = report.State == core.Blocked // a busy machine draws the dialog a second later, so the screen must tell
		if report.State == core.Blocked {                   // the notification lacks the request, and the log gets it only afterwards
			session := gjson.Get(call.Payload, "sessionId").Str
			report.Payload = filepath.Join(agent.Folder(call.Getenv), "session-state", session, "events.jsonl")
		}
		return report, ok
	}
	agent.Request = requestOf
	described.TellShells(func(pane core.Pane, _ core.Getenv) bool { return waitsForShells.Match(pane.Title) })
	agent.Sources = func(process core.Process, getenv core.Getenv) []core.Source {
		folder, pid := proc.Path(process.PID, agent.Folder(getenv)), proc.InnerPID(process.PID)
		log := &sessionLog{
			shown:    foreground{folder: filepath.Join(folder, "logs"), pid: pid},
			sessions: filepath.Join(folder, "session-state"),
			lock:     "inuse." + strconv.Itoa(pid) + ".lock",
		}
		return []core.Source{described.Start(), described.Dialogs(), log, described.Screen(), described.Transcript(process, getenv)}
	}
	described.Agent.Calls = calls
}

// sessionLog reads the events of the session on the screen.
type sessionLog struct {
	sessions, lock string
	shown          foreground

	id       string
	searched core.UnixMicro
	log      source.Log
}

func (l *sessionLog) State(view core.View) core.Signal {
	logged := l.read(view)
	signal := l.log.Signal(logged, view)
	if signal.Claim == (core.Claim{}) && logged.At > view.Began && waitsForShells.Match(view.Screen().Text) { // that row looks like one of work, and outlasts the next prompt
		signal.State = core.Idle
	}
	return signal
}

func (l *sessionLog) Ending(view core.View) core.Signal {
	logged := l.read(view)
	switch {
	case l.id != "" && l.log.Empty(): // this session has had no turn that could finish, as after /clear
		logged = core.Claim{State: core.Idle, Quiet: true}
	case logged.State == core.Idle && logged.At.Time().Before(view.Began.Time().Add(-timing.NoticedWithin)):
		return core.Signal{}
	}
	return core.Signal{Claim: logged, Cause: core.ByFile}
}

func (l *sessionLog) About(view core.View) core.About {
	l.find(view)
	return core.About{Conversation: core.Conversation{ID: l.id}}
}

// find keeps id that of the session on the screen. If the process's log does not tell, it takes one whose folder has
// the process's lock, which a resumed session lacks at first. Of several, it prefers the one that a hook has named.
func (l *sessionLog) find(view core.View) {
	if id := l.shown.session(view.Now); id != "" {
		l.id = id
		return
	}
	for _, id := range []string{view.Conversation.ID, l.id} {
		if _, err := os.Stat(filepath.Join(l.sessions, id, l.lock)); err == nil {
			l.id = id
			return
		}
	}
	l.id = ""
	if l.searched.Within(timing.SearchEvery, view.Now) {
		return
	}
	l.searched = view.Now
	var newest time.Time
	locks, _ := fs.Glob(os.DirFS(l.sessions), "*/"+l.lock)
	for _, lock := range locks { // a killed process with the same pid may have left one
		if info, err := os.Stat(filepath.Join(l.sessions, lock)); err == nil && info.ModTime().After(newest) {
			l.id, newest = path.Dir(lock), info.ModTime()
		}
	}
}

func (l *sessionLog) read(view core.View) core.Claim {
	l.find(view)
	return l.log.Read(filepath.Join(l.sessions, l.id, "events.jsonl"), func(path string) core.Claim { return withSubagents(path, lastState(path)) })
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
		case kind == "abort", kind == "session.resume", kind == "session.shutdown":
			claim.Quiet = true
		case kind == "session.error":
			claim = tool.Failure(line.Get("data.message").Str)
		case kind == "assistant.message" && requestEnded && line.Get("data.toolRequests.#").Int() == 0:
		case kind == "assistant.turn_start" && !requestEnded:
			return core.Claim{State: core.Working}
		case kind == "assistant.message" && requestEnded, kind == "assistant.turn_start", kind == "user.message":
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
