package pi

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"tmux-agent-state/adapters/box"
	"tmux-agent-state/adapters/pluginjs"
	"tmux-agent-state/adapters/source"
	"tmux-agent-state/adapters/tool"
	"tmux-agent-state/core"
)

// forOMP leaves out a compaction's events, since none tells that one has failed.
const forOMP = "const FOR_OMP = true\nconst EVENTS = `" + `session_start session_switch session_branch session_shutdown agent_start agent_end
  tool_approval_requested tool_approval_resolved message_end tool_execution_start tool_execution_end
  input after_provider_response` + "`.split(/\\s+/)\n\n"

// ExtendOMP gives a described agent the extension and the reader of OMP's events. The screen is read only until those come.
func ExtendOMP(described *source.Described) {
	agent := described.Agent
	agent.Stream, agent.Setup.Plugin = ompStream, pluginjs.Feed+forOMP+extension
	agent.Typing.Box = box.OrOMPRuled(agent.Typing.Box)
	agent.Request = requestOf
	agent.StandIns = func(core.Process, core.Getenv) []core.Source {
		return append([]core.Source{ompSpinner{states: agent.TitleStates}}, described.Visible()...)
	}
	agent.Sources = func(process core.Process, getenv core.Getenv) []core.Source {
		return []core.Source{ompTitle{states: agent.TitleStates}, described.Transcript(process, getenv)}
	}
}

// ompSpinner vouches for a turn while no event does, so that an exit in mid-turn is a crash.
type ompSpinner struct {
	core.Silent
	states core.StatePatterns
}

func (s ompSpinner) State(view core.View) core.Signal {
	return core.Signal{Tracks: s.states.Read(view.Title) == core.Working}
}

// ompTitle alone tells when a run that waits for a retry or a subagent is stopped.
type ompTitle struct {
	core.Silent
	states core.StatePatterns
}

func (t ompTitle) State(view core.View) core.Signal {
	return core.Signal{Claim: core.Claim{State: t.states.Read(view.Title)}, Cause: core.ByTitle}
}

// ompRun is a run in which each dialog belongs to a tool call.
type ompRun struct {
	run
	// calls has what each running call would ask, by its id. waiting are those that do ask, oldest first.
	calls   map[string]string
	waiting []string
	// requests has the extension's account of each call that asks.
	requests map[string]string
}

func ompStream(core.Process) func(string) (core.Report, bool) {
	r := &ompRun{run: run{ending: core.Claim{Quiet: true}}, calls: map[string]string{}, requests: map[string]string{}}
	return func(line string) (core.Report, bool) { return r.read(line, r.take) }
}

func (r *ompRun) take(event gjson.Result) {
	r.run.take(event)
	id, name := event.Get("toolCallId").Str, event.Get("toolName").Str
	switch event.Get("type").Str {
	case "tool_execution_start":
		r.calls[id] = tool.Label(name, r.subject)
		if name == "ask" {
			r.calls[id], r.waiting = event.Get("args.questions.0.question").Str, append(r.waiting, id)
		}
	case "tool_approval_requested":
		r.waiting, r.requests[id] = append(r.waiting, id), event.Get("request").Raw
		if r.calls[id] == "" {
			r.calls[id] = name
		}
	case "tool_approval_resolved", "tool_execution_end":
		r.waiting = slices.DeleteFunc(r.waiting, func(other string) bool { return other == id })
		delete(r.calls, id)
		delete(r.requests, id)
	case "message_end":
		if event.Get("message.stopReason").Str == "aborted" {
			r.ending = core.Claim{Quiet: true}
		} else if failure, _, more := strings.Cut(event.Get("message.errorMessage").Str, "\n"); more { // the rest repeats it and names a log
			r.ending.Message = tool.Failure(failure).Message
		}
	case "agent_end":
		r.running, r.waiting = event.Get("willContinue").Bool(), nil
	case "session_switch", "session_branch":
		r.running, r.waiting, r.ending = false, nil, core.Claim{Quiet: true}
	case "session_shutdown":
		r.quit = true
	}
	if r.asking = len(r.waiting) > 0; r.asking {
		r.question, r.request = r.calls[r.waiting[0]], r.payloads()
	}
}

// payloads returns the requests of all calls that ask. If one is too large to be known, the screen could not be told from it.
func (r *ompRun) payloads() string {
	var all []string
	for _, id := range r.waiting {
		all = append(all, r.requests[id])
	}
	if slices.Contains(all, "") {
		return ""
	}
	return strings.Join(all, core.PayloadGap)
}
