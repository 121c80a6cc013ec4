package opencode

import (
	"cmp"
	"maps"
	"slices"

	"github.com/tidwall/gjson"

	"tmux-agent-state/adapters/tool"
	"tmux-agent-state/core"
)

// tabs is what a pane of opencode 2 needs to tell its own sessions from the others of the server, which all panes share.
type tabs struct {
	routed bool
	// roots has the top session of each subagent's.
	roots map[string]string
	// prompted has the sessions whose last prompt came while they were on this screen. They stay this pane's behind another tab.
	prompted map[string]bool
}

// noSession stands for the session of a form that belongs to none, and which every screen shows.
const noSession = "global"

func (s *sessions) root(session string) string { return cmp.Or(s.roots[session], session) }

func (s *sessions) owns(session string) bool {
	return session == noSession || s.root(session) == s.current || s.prompted[s.root(session)]
}

// route takes note of the session on the screen, which is "" at the start screen.
func (s *sessions) route(session, title string) {
	s.routed = true
	if session == "" {
		s.leave()
	} else {
		s.open(s.root(session), title)
	}
	s.dropOthers()
}

// dropOthers forgets the turns and dialogs that have ceased to be this pane's.
func (s *sessions) dropOthers() {
	before := len(s.busy)
	maps.DeleteFunc(s.busy, func(session string, _ bool) bool { return !s.owns(session) })
	if before > 0 && len(s.busy) == 0 {
		s.ending = core.Claim{Quiet: true}
	}
	s.requests = slices.DeleteFunc(s.requests, func(r request) bool { return !s.owns(r.session) })
}

// takeShared takes a line with an event of opencode 2. The plugin may tell of an open turn or dialog more than once.
func (s *sessions) takeShared(line gjson.Result) {
	kind, event := line.Get("event.type").Str, line.Get("event.data")
	if kind == "form.created" {
		event = event.Get("form")
	}
	session := event.Get("sessionID").Str
	if parent := event.Get("parentID").Str; parent != "" {
		s.roots[session], s.children[session] = s.root(parent), true
	}
	id := cmp.Or(event.Get("requestID").Str, event.Get("id").Str)
	same := func(r request) bool { return r.id == id }
	switch kind {
	case "session.inbox.enqueued":
		if event.Get("item.type").Str == "user" {
			s.prompted[session] = session == s.current
			s.tasks[session] = s.tasks[session].With(core.Conversation{Prompt: event.Get("item.payload.text").Str})
			s.dropOthers()
		}
	case "session.renamed":
		s.name(session, event.Get("title").Str)
	case "session.execution.started":
		if s.owns(session) {
			s.setStatus(session, "busy")
		}
	case "permission.asked", "form.created":
		if s.owns(session) && !slices.ContainsFunc(s.requests, same) {
			asked := request{id: id, session: session, kind: kind, text: describeShared(event, line.Get("input"))}
			if line.Get("whole").Bool() {
				asked.payload = line.Raw
			}
			s.requests = append(s.requests, asked)
		}
	case "permission.replied", "form.replied", "form.cancelled":
		s.requests = slices.DeleteFunc(s.requests, same)
	}
	if s.busy[session] && !s.children[session] {
		s.takeSharedEnding(kind, event, line.Get("event.created").Int())
	}
	if kind == "session.execution.succeeded" || kind == "session.execution.failed" || kind == "session.execution.interrupted" {
		s.setStatus(session, "idle")
	}
}

// takeSharedEnding is takeEnding for opencode 2. at is the event's time in milliseconds.
func (s *sessions) takeSharedEnding(kind string, event gjson.Result, at int64) {
	switch kind {
	case "session.text.ended":
		s.ending = answered(event.Get("text").Str)
	case "session.execution.succeeded":
		if s.ending.Quiet || s.ending.Outcome.IsFailure() { // that was the end of a turn in another tab
			s.ending = core.Claim{}
		}
	case "session.execution.failed":
		s.ending = tool.Failure(cmp.Or(event.Get("error.message").Str, event.Get("error.type").Str))
		if wait := event.Get("error.retryAfterMs").Int(); wait > 0 && s.ending.Outcome == core.Limited {
			s.ending.ResetsAt = (at + wait) / 1000
		}
	case "session.execution.interrupted": // by the person, who may also have rejected a request
		s.ending = core.Claim{Quiet: true}
	case "session.step.started":
		s.usage = s.usage.With(core.Usage{Model: event.Get("model.id").Str})
	case "session.step.ended":
		var used int64
		for _, count := range event.Get("tokens.[input,output,reasoning,cache.read,cache.write]").Array() {
			used += count.Int()
		}
		s.usage = s.usage.With(core.Usage{Used: used})
	}
}

func describeShared(asked, input gjson.Result) string {
	if field := asked.Get("fields.0"); field.Exists() {
		return cmp.Or(field.Get("description").Str, field.Get("title").Str, asked.Get("title").Str)
	}
	return tool.Label(asked.Get("action").Str, cmp.Or(input.Get("command").Str, asked.Get("resources.0").Str))
}
