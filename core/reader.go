package core

import (
	"cmp"
	"strings"
	"time"
)

const (
	// endDelay is how long the end of a turn must last before it is shown. An agent that goes
	// straight on, as with a queued prompt, looks idle for about half as long.
	endDelay = 450 * time.Millisecond
	// startTime is how long after an agent is found it may still put its first question.
	startTime = time.Minute
)

// Authority is Watch, with a reader that says nothing for an agent that has none.
func (a Agent) Authority(process Process, getenv Getenv) func(View) Evidence {
	if a.Watch == nil {
		return func(View) Evidence { return Evidence{} }
	}
	return a.Watch(process, getenv)
}

// Reader returns the reader of one running agent. It is the agent's own Watch, with two rules that hold for all:
// a question before the first prompt is a dialog, and a turn has ended only once the agent has stayed idle.
func (a Agent) Reader(process Process, getenv Getenv) func(View) Evidence {
	read := (&reader{agent: a, watch: a.Authority(process, getenv), started: a.Dialog == nil}).read
	if a.Annotate == nil {
		return read
	}
	annotate := a.Annotate(process, getenv)
	return func(view View) Evidence { return annotate(view, read(view)) }
}

// Ends reports whether the evidence ends a turn that the pane still shows.
func (e Evidence) Ends(pane Pane) bool {
	return e.State == Idle && pane.State.Active() && !pane.Question
}

type reader struct {
	agent  Agent
	watch  func(View) Evidence
	ending Debounce
	found  UnixMicro
	// asked means that a question before the first prompt is open, and started that none can come any more.
	asked, started bool
}

func (r *reader) read(view View) Evidence {
	evidence, pane := r.watch(view), view.Pane
	if question, ok := r.startQuestion(view, evidence); ok {
		return question
	}
	if evidence.State == None && !evidence.Settling && pane.endReported() {
		evidence.Claim, evidence.Cause = pane.Last, ByReport
	}
	if r.ending.Pending(evidence.Ends(pane), endDelay, view.Now) && (evidence.At == 0 || evidence.At.Within(endDelay, view.Now)) {
		evidence.Settling = true
	}
	if evidence.Settling {
		evidence.Claim = Claim{}
	}
	return evidence
}

// Reported reports whether any hook, plugin or script has reported for the pane's agent.
func (r Record) Reported() bool { return r.Last.At != 0 }

// endReported reports whether a hook has told of an end that is not shown yet.
func (r Record) endReported() bool {
	return r.Source == FromAgent && r.State.Active() && !r.Question && r.Last.State == Idle && r.Last.At > r.Changed
}

// startQuestion reads the screen until the agent is ready for a prompt. Before that no hook runs, and no file or title tells of a question.
func (r *reader) startQuestion(view View, evidence Evidence) (Evidence, bool) {
	pane := view.Pane
	r.found, r.asked = cmp.Or(r.found, view.Now), r.asked && pane.State == Blocked
	known := r.agent.StartQuestion
	r.started = r.started || pane.Reported() || pane.State == Working || known == nil && evidence.State != None ||
		!r.asked && pane.State != Blocked && !r.found.Within(startTime, view.Now)
	if !r.started && evidence.State != Blocked {
		if dialog, open := r.agent.Dialog(view.Screen().Text); open && (known == nil || known.Match(strings.Join(dialog.Text, " "))) {
			r.asked = true
			return Evidence{Claim: Claim{State: Blocked, Message: dialog.Subject}, Cause: ByStart}, true
		}
	}
	return Evidence{Claim: Claim{State: Idle, Quiet: true}, Cause: ByStart}, r.asked
}
