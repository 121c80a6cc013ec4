package core

import (
	"cmp"
	"slices"
	"time"
)

// stopsWithin is how long after our interrupt the end of a turn is put down to it.
const stopsWithin = 15 * time.Second

// Change is a pane as it was read, and the record to write on it.
type Change struct {
	// Number is given when the change is committed. It grows with each change in a server.
	Number int
	Before Pane
	After  Record
	// Quit means that the agent has said that the person ended it.
	Quit bool `json:",omitzero"`
}

// Pane returns the pane with the new record.
func (c Change) Pane() Pane {
	pane := c.Before
	pane.Record = c.After
	return pane
}

// After returns the panes as changes leave them.
func After(panes []Pane, changes []Change) []Pane {
	panes = slices.Clone(panes)
	for _, change := range changes {
		if i := slices.IndexFunc(panes, func(pane Pane) bool { return pane.ID == change.Before.ID }); i >= 0 {
			panes[i].Record = change.After
		}
	}
	return panes
}

// Dirty reports whether there is something to write.
func (c Change) Dirty() bool { return c.After != c.Before.Record }

// StateChanged reports whether the pane has another state afterwards.
func (c Change) StateChanged() bool { return c.After.State != c.Before.State }

// Alerts reports whether the change is due an alert.
func (c Change) Alerts() bool {
	return c.After.Changed != c.Before.Changed && c.After.DueAlert()
}

// DueAlert reports whether the record's last change was one to alert for.
func (r Record) DueAlert() bool {
	return r.Changed != 0 && r.NoAlert == "" && (r.State != None || r.Crashed())
}

// BlockedWhileWatched reports whether a dialog is open that raised no alert only because the pane was watched.
func (r Record) BlockedWhileWatched() bool { return r.State == Blocked && r.NoAlert == NoAlertWatched }

// Clock is the time of a decision, and the setting that bears on it.
type Clock struct {
	UnixMicro
	QuestionIsBlocked bool
}

// enter moves the record to the state that a claim gives. Every change of
// state passes through here, whoever noticed it.
func (r Record) enter(claim Claim, cause Cause, watched bool, now Clock) Record {
	inTurn := r.State.Active() && !r.Question
	if claim.State == Idle && r.stoppedByUs(inTurn, now) { // some agents show that as a finish or an error
		claim = Claim{State: Idle, Quiet: true, Ending: Ending{Outcome: Interrupted}}
	}
	// A failure is news also when the agent is idle already, as when it gives up waiting for a limit to end.
	failsAnew := !inTurn && claim.Outcome.IsFailure() && (claim.Outcome != r.Outcome || claim.Message != r.Message) && cause != ByResume
	finished := claim.State == Idle && (r.State.Active() || failsAnew) && !claim.Quiet
	question := finished && now.QuestionIsBlocked && claim.Question != "" && !watched && !claim.Outcome.IsFailure()
	r = r.countTurn(claim, cause, inTurn, failsAnew, now)
	switch {
	case question:
		claim.State, r.Message = Blocked, claim.Question
	case claim.State.Active() || inTurn || r.Question || !r.Outcome.IsFailure() || failsAnew: // else the error stays
		r.Message = claim.Message
	}
	r.Question, r.HookActive = question, r.HookActive && claim.State != Idle && !question
	r.UntilSeen = question || claim.State == Blocked && r.visitUnblocks() && !watched
	if claim.State == r.State && !failsAnew {
		if r.State == Working && r.Cause == ByStart { // the first turn may follow the start with no pause
			r.Cause = cause
		}
		return r
	}
	r.State, r.Cause = claim.State, cause
	r.Changed, r.Since = now.UnixMicro, now.Time().Unix()
	r.Unseen = finished && !question && !watched
	r.Failure = r.Failure && r.State == Idle
	switch {
	case claim.Quiet:
		r.NoAlert = NoAlertQuiet
	case claim.State != Blocked && !finished:
		r.NoAlert = NoAlertNeeded
	case watched:
		r.NoAlert = NoAlertWatched
	default:
		r.NoAlert = ""
	}
	return r
}

// stoppedByUs reports whether the turn is ending, or has ended, on our own interrupt.
func (r Record) stoppedByUs(inTurn bool, now Clock) bool {
	if inTurn {
		return r.StopAsked.Within(stopsWithin, now.UnixMicro)
	}
	return r.StopAsked != 0 && r.Outcome == Interrupted
}

// visitUnblocks reports whether nothing but a visit would end Blocked. A script that gave its pid reports again, or ends.
func (r Record) visitUnblocks() bool {
	return r.Source != FromAgent && (r.Source != FromScript || r.Owner.PID == 0)
}

// countTurn notes the beginning or the end of a turn.
func (r Record) countTurn(claim Claim, cause Cause, inTurn, failsAnew bool, now Clock) Record {
	inTurn = inTurn && r.Cause != ByStart
	switch {
	case slices.Contains([]Cause{ByStart, ByVisit, BySuspend, ByResume}, cause):
		r.Failure = r.Failure || cause == ByResume && r.Outcome.IsFailure()
	case claim.State.Active():
		if !inTurn {
			r.Turn, r.Began, r.StopAsked = r.Turn+1, now.UnixMicro, 0
		}
		r.Ending = Ending{ResetsAt: claim.ResetsAt, Resumes: claim.Resumes}
	case inTurn || failsAnew:
		if failsAnew && claim.Outcome == Limited { // it is the same limit
			claim.ResetsAt = cmp.Or(claim.ResetsAt, r.ResetsAt)
		}
		r.Ending, r.Failure = claim.Ending, claim.Outcome.IsFailure()
		if claim.Quiet && r.Source == FromAgent {
			r.Outcome = cmp.Or(r.Outcome, Interrupted)
		}
		if claim.Unjudged {
			r.Outcome = cmp.Or(r.Outcome, Ended)
		}
		r.Outcome = cmp.Or(r.Outcome, Done)
		r.Asks = claim.Question != ""
	case r.Outcome.IsFinish(): // a slow hook tells of the end that is shown already
		r.Asks = r.Asks || claim.Question != ""
	}
	return r
}
