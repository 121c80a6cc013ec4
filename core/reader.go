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

// Reader returns the reader of one running agent. It is the agent's own Watch, with two rules that hold for all:
// a question before the first prompt is a dialog, and a turn has ended only once the agent has stayed idle.
func (a Agent) Reader(process Process, getenv Getenv) func(View) Evidence {
	watch := func(View) Evidence { return Evidence{} }
	if a.Watch != nil {
		watch = a.Watch(process, getenv)
	}
	start, ending := startup{agent: a, over: a.Dialog == nil}, Debounce{}
	return func(view View) Evidence {
		evidence, pane := watch(view), view.Pane
		if question, ok := start.question(view, evidence); ok {
			return question
		}
		if evidence.State == None && !evidence.Settling && pane.endReported() {
			evidence.Claim, evidence.Cause = pane.Last, ByReport
		}
		ends := evidence.State == Idle && pane.State.Active() && !pane.Question
		if ending.Pending(ends, endDelay, view.Now) && (evidence.At == 0 || evidence.At.Within(endDelay, view.Now)) {
			evidence.Settling = true
		}
		if evidence.Settling {
			evidence.Claim = Claim{}
		}
		return evidence
	}
}

// endReported reports whether a hook has told of an end that is not shown yet.
func (r Record) endReported() bool {
	return r.Source == FromAgent && r.State.Active() && !r.Question && r.Last.State == Idle && r.Last.At > r.Changed
}

// startup reads the screen until the agent is ready for a prompt. Before that no hook runs, and no file or title tells of a question.
type startup struct {
	agent       Agent
	found       UnixMicro
	asked, over bool
}

func (s *startup) question(view View, evidence Evidence) (Evidence, bool) {
	pane := view.Pane
	s.found, s.asked = cmp.Or(s.found, view.Now), s.asked && pane.State == Blocked
	known := s.agent.StartQuestion
	s.over = s.over || pane.Last.At != 0 || pane.State == Working || known == nil && evidence.State != None ||
		!s.asked && pane.State != Blocked && !s.found.Within(startTime, view.Now)
	if !s.over && evidence.State != Blocked {
		if dialog, open := s.agent.Dialog(view.Screen().Text); open && (known == nil || known(strings.Join(dialog.Text, " "))) {
			s.asked = true
			return Evidence{Claim: Claim{State: Blocked, Message: dialog.Subject}, Cause: ByScreen}, true
		}
	}
	return Evidence{Claim: Claim{State: Idle, Quiet: true}, Cause: ByScreen}, s.asked
}
