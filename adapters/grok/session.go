package grok

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"

	"tmux-agent-state/adapters/source"
	"tmux-agent-state/core"
	"tmux-agent-state/core/decide/timing"
	"tmux-agent-state/core/observe/proc"
	"tmux-agent-state/core/observe/tail"
)

// sessionLog reads where the turns of a process's session start and end. A menu or a scrolled view can hide both from the screen.
type sessionLog struct {
	agent   *core.Agent
	process core.ProcessID
	getenv  core.Getenv
	// words is the transcript, which has the text of an error.
	words core.Source

	// listed and named are the ids that Grok's list and the record had at the last look.
	listed, named string

	id, path string
	searched core.UnixMicro
	// last is the log's last line about a turn, when it had that size.
	last gjson.Result
	size int64
}

func (l *sessionLog) State(view core.View) core.Signal {
	signal := core.Signal{Cause: core.ByFile}
	event := l.read(view)
	if event.Get("type").Str == "turn_started" {
		signal.State = core.Working
	}
	signal.Tracks = event.Exists()
	return signal
}

func (l *sessionLog) Ending(view core.View) core.Signal {
	event := l.read(view)
	if event.Get("type").Str != "turn_ended" || event.Get("ts").Time().Before(view.Began.Time().Add(-timing.NoticedWithin)) {
		return core.Signal{}
	}
	claim := core.Claim{State: core.Idle}
	switch outcome, why := event.Get("outcome").Str, event.Get("cancellation_category").Str; {
	case outcome == "completed":
		claim.Outcome = core.Done
	case outcome == "cancelled" && (why == "" || why == "mid_turn_abort" || strings.HasPrefix(why, "permission_")):
		claim.Quiet = true
	default:
		failure := l.words.Ending(view)
		claim.Outcome, claim.Message = cmp.Or(failure.Outcome, core.Failed), cmp.Or(failure.Message, why)
	}
	return core.Signal{Claim: claim, Cause: core.ByFile}
}

func (l *sessionLog) About(view core.View) core.About {
	l.follow(view)
	return core.About{Conversation: core.Conversation{ID: l.id}}
}

// follow keeps id that of the session which was last opened or last named by a hook: the list misses a switch on the dashboard.
// It returns the process's entry in that list.
func (l *sessionLog) follow(view core.View) gjson.Result {
	entry, id := l.entry(), l.id
	listed, named := entry.Get("session_id").Str, view.Conversation.ID
	switch {
	case listed != l.listed && listed != "":
		id, l.listed = listed, listed
	case named != l.named && named != "":
		id = named
	}
	l.named = named
	if id != l.id {
		l.id, l.path, l.searched, l.last, l.size = id, "", 0, gjson.Result{}, 0
	}
	return entry
}

// entry returns the last one with the process's pid, since a killed process may have left another.
func (l *sessionLog) entry() (entry gjson.Result) {
	list := proc.Path(l.process.PID, filepath.Join(l.agent.Folder(l.getenv), "active_sessions.json"))
	pid := int64(proc.InnerPID(l.process.PID))
	for _, open := range readJSON(list).Array() {
		if open.Get("pid").Int() == pid && core.PlainName(open.Get("session_id").Str) {
			entry = open
		}
	}
	return entry
}

// read returns the last start or end of a turn, unless that was before the session was opened.
func (l *sessionLog) read(view core.View) gjson.Result {
	entry := l.follow(view)
	if !entry.Exists() {
		return gjson.Result{}
	}
	if l.path == "" && !l.searched.Within(timing.SearchEvery, view.Now) {
		var pane core.Pane
		pane.Owner, pane.Conversation.ID = l.process, l.id
		l.path, l.searched = beside(l.agent.Transcript(pane, l.getenv), "events.jsonl"), view.Now
	}
	if info, err := os.Stat(l.path); err == nil && info.Size() != l.size {
		const longestLine = 16 << 10
		for line := range tail.Lines(l.path, min(max(0, info.Size()-l.size)+longestLine, source.TranscriptTail)) {
			if kind := gjson.Get(line, "type").Str; (kind == "turn_started" || kind == "turn_ended") && gjson.Valid(line) {
				l.last = gjson.Parse(strings.Clone(line))
				break
			}
		}
		l.size = info.Size()
	}
	if l.last.Get("ts").Time().Before(entry.Get("opened_at").Time()) {
		return gjson.Result{}
	}
	return l.last
}
