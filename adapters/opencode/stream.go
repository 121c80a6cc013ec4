package opencode

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"tmux-agent-state/adapters/tool"
	"tmux-agent-state/core"
)

// request is an open permission dialog or question.
type request struct {
	id, session, kind, text string
	// payload is the plugin's line, if that has not been shortened.
	payload string
}

// sessions is what the events have told of one opencode process.
type sessions struct {
	process core.Process
	// current is the session on the screen, which was opened at openedAt. Until the plugin has told of one,
	// it is the last to be made or to start a turn, other than a subagent's.
	current  string
	openedAt core.UnixMicro
	busy     map[string]bool
	children map[string]bool
	requests []request // oldest first, which is the one on screen
	ending   core.Claim
	aborted  bool
	limit    core.Claim                   // the wait for a usage limit to end, if there is one
	waiter   string                       // the session that waits
	summary  string                       // the message that holds a compaction's summary, which is no answer
	tasks    map[string]core.Conversation // by session
	usage    core.Usage
	windows  map[string]int64 // by model
	tabs
}

func stream(process core.Process) func(string) (core.Report, bool) {
	s := &sessions{
		process: process, busy: map[string]bool{}, children: map[string]bool{}, windows: map[string]int64{},
		tasks: map[string]core.Conversation{}, ending: core.Claim{Quiet: true},
		tabs: tabs{roots: map[string]string{}, prompted: map[string]bool{}},
	}
	return s.read
}

func (s *sessions) read(line string) (core.Report, bool) {
	switch payload := gjson.Parse(line); payload.Get("hook").Str {
	case "event":
		if payload.Get("event.data").Exists() {
			if !s.routed { // a replay may begin after the route, and the plugin then tells it again
				return core.Report{}, false
			}
			s.takeShared(payload)
			break
		}
		s.take(payload.Get("event.type").Str, payload.Get("event.properties"))
		if last := len(s.requests) - 1; last >= 0 && payload.Get("whole").Bool() {
			s.requests[last].payload = line
		}
	case "route":
		s.route(payload.Get("route.sessionID").Str, payload.Get("title").Str)
	case "opened":
		s.open(payload.Get("session").Str, payload.Get("title").Str)
	case "left":
		s.leave()
	case "chat.message":
		session := payload.Get("input.sessionID").Str
		s.tasks[session] = s.tasks[session].With(core.Conversation{Prompt: payload.Get("output.parts.0.text").Str})
	case "chat.params":
		s.windows[payload.Get("input.model.id").Str] = payload.Get("input.model.limit.context").Int()
	}
	s.usage.Window = s.windows[s.usage.Model]
	report := core.Report{Claim: s.claim(), Usage: s.usage, Reporter: core.FromAgent, Headless: s.process.Subcommand("run")}
	report.Payload = payloads(s.requests)
	report.Conversation = s.tasks[s.current]
	report.Conversation.ID = core.SanitizeLine(s.current)
	report.At = s.openedAt // the same session is news again if the start screen came between
	// A server's plugin sees the server's pane, while the sessions are shown in others.
	return report, !s.process.Subcommand("serve", "web", "acp")
}

// open takes note that the screen shows a session. How another's turn ended is not about this one.
func (s *sessions) open(session, title string) {
	if session != s.current && len(s.busy) == 0 {
		s.ending = core.Claim{Quiet: true}
	}
	s.current, s.openedAt = session, core.At(time.Now())
	s.name(session, title)
}

// leave takes note that the screen shows no session. At the start it may be about to resume one.
func (s *sessions) leave() {
	if s.current != "" {
		s.open(core.NoConversation, "")
	}
}

// guess takes an active session for the one on the screen, unless that is known.
func (s *sessions) guess(session string) {
	if s.openedAt == 0 {
		s.current = session
	}
}

func (s *sessions) name(session, title string) {
	if !strings.HasPrefix(title, "New session - ") {
		s.tasks[session] = s.tasks[session].With(core.Conversation{Title: title})
	}
}

func (s *sessions) claim() core.Claim {
	switch {
	case len(s.requests) > 0:
		return core.Claim{State: core.Blocked, Message: s.requests[0].text}
	case s.busy[s.waiter] && s.limit.State != core.None:
		return s.limit
	case len(s.busy) > 0:
		return core.Claim{State: core.Working}
	}
	ending := s.ending
	ending.State = core.Idle
	return ending
}

func (s *sessions) take(kind string, event gjson.Result) {
	session := cmp.Or(event.Get("sessionID").Str, event.Get("info.sessionID").Str, event.Get("info.id").Str)
	switch kind {
	case "session.created", "session.updated":
		if event.Get("info.parentID").Str != "" {
			s.children[session] = true
		} else if kind == "session.created" {
			s.guess(session)
		}
		s.name(session, event.Get("info.title").Str)
	case "session.status":
		s.setStatus(session, event.Get("status.type").Str)
		s.takeLimit(session, event.Get("status"))
	case "session.idle", "session.deleted":
		s.setStatus(session, "idle")
	case "permission.asked", "question.asked":
		s.requests = append(s.requests, request{id: event.Get("id").Str, session: session, kind: kind, text: describe(event)})
	case "permission.replied", "question.replied", "question.rejected":
		s.requests = slices.DeleteFunc(s.requests, func(r request) bool { return r.id == event.Get("requestID").Str })
	}
	if !s.children[session] {
		s.takeEnding(kind, event)
	} else if isAbort(event) { // an interrupt is reported only by the session that was running
		s.ending = core.Claim{Quiet: true}
	}
}

func (s *sessions) setStatus(session, status string) {
	switch status {
	case "busy", "retry":
		if len(s.busy) == 0 {
			s.ending, s.aborted = core.Claim{}, false
		}
		if !s.children[session] {
			s.guess(session)
		}
		s.busy[session] = true
	case "idle":
		delete(s.busy, session)
		s.aborted = s.aborted && s.children[session] // another session's turn may go on
		s.requests = slices.DeleteFunc(s.requests, func(r request) bool { return r.session == session })
	}
}

// takeLimit follows the wait for a usage limit to end. opencode stays busy, and tries again by itself.
func (s *sessions) takeLimit(session string, status gjson.Result) {
	if status.Get("action.reason").Str == "account_rate_limit" {
		// The sentences after the first hold a countdown, which would go stale.
		message, _, _ := strings.Cut(tool.Failure(status.Get("message").Str).Message, ". ")
		ending := core.Ending{ResetsAt: status.Get("next").Int() / 1000, Resumes: true}
		s.waiter, s.limit = session, core.Claim{State: core.Working, Message: message, Ending: ending}
	} else if session == s.waiter {
		s.limit = core.Claim{}
	}
}

// takeEnding keeps how the turn would end if it ended now, and what it has used.
func (s *sessions) takeEnding(kind string, event gjson.Result) {
	switch {
	case len(s.busy) == 0 || s.aborted: // events go on coming after the end
	case isAbort(event):
		s.ending, s.aborted = core.Claim{Quiet: true}, true
	case kind == "question.rejected", event.Get("reply").Str == "reject",
		event.Get("status.type").Str == "retry": // an interrupt between two tries has no error of its own
		s.ending = core.Claim{Quiet: true}
	case kind == "session.error":
		s.ending = failure(event.Get("error"))
	case event.Get("info.error").IsObject():
		s.ending = failure(event.Get("info.error"))
	case s.ending.Outcome.IsFailure():
		if event.Get("status.type").Str == "busy" { // it goes on, as when it compacts a context that has overflowed
			s.ending = core.Claim{}
		}
	case s.ending.Quiet && event.Get("info.finish").Str == "stop": // a later try has worked
		s.ending = core.Claim{}
	case event.Get("info.summary").Type == gjson.True:
		s.summary = event.Get("info.id").Str
	case kind == "message.part.updated" && event.Get("part.type").Str == "text" && event.Get("part.time.end").Exists() && !event.Get("part.synthetic").Bool():
		if text := event.Get("part.text").Str; s.summary == "" || event.Get("part.messageID").Str != s.summary {
			s.ending = answered(text)
		}
	}
	if info := event.Get("info"); kind == "message.updated" && info.Get("role").Str == "assistant" && info.Get("finish").Exists() {
		s.usage = s.usage.With(core.Usage{Model: info.Get("modelID").Str, Used: info.Get("tokens.total").Int()})
	}
}

func answered(text string) core.Claim {
	return core.Claim{Question: core.TrailingQuestion(text), Ending: core.Ending{Answer: core.SanitizeLine(text)}}
}

func failure(err gjson.Result) core.Claim {
	return tool.Failure(cmp.Or(err.Get("data.message").Str, err.Get("name").Str))
}

// isAbort knows an interrupt by the session's error or, before the model has been asked, by its message's alone.
func isAbort(event gjson.Result) bool {
	return cmp.Or(event.Get("error.name").Str, event.Get("info.error.name").Str) == "MessageAbortedError"
}

func describe(asked gjson.Result) string {
	if question := asked.Get("questions.0.question").Str; question != "" {
		return question
	}
	subject := cmp.Or(asked.Get("metadata.command").Str, asked.Get("metadata.filepath").Str, asked.Get("patterns.0").Str)
	return tool.Label(asked.Get("permission").Str, subject)
}
