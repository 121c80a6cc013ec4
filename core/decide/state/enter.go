package state

import (
	"cmp"

	"tmux-agent-state/core"
	"tmux-agent-state/core/decide/timing"
)

// Moment is the time of a decision, and the setting that bears on it.
type Moment struct {
	Now               core.UnixMicro
	QuestionIsBlocked bool
}

// draft is a pane's record while a decision changes it.
type draft struct {
	core.Record
	Moment
	watched bool
}

func newDraft(pane core.Pane, moment Moment) *draft {
	return &draft{Record: pane.Record, Moment: moment, watched: pane.Watched}
}

// take enters the phase that a claim calls for. starting says that no prompt is behind the claim.
func (d *draft) take(claim core.Claim, cause core.Cause, starting bool) {
	if claim.State == core.Idle && d.stoppedByUs() { // some agents show that as a finish or an error
		claim = core.Claim{State: core.Idle, Quiet: true, Ending: core.Ending{Outcome: core.Interrupted}}
	}
	event := eventOf(claim.State, starting)
	asks := claim.Question != "" && !claim.Quiet && !claim.Outcome.IsFailure()
	if event == rested && asks && d.QuestionIsBlocked && !d.watched {
		event = restedAsking
	}
	d.enter(event, claim, cause)
}

func eventOf(state core.State, starting bool) event {
	switch {
	case state == core.Working && starting:
		return startedUp
	case state == core.Working:
		return worked
	case state == core.Blocked && starting:
		return askedAtStart
	case state == core.Blocked:
		return dialogOpened
	}
	return rested
}

// stoppedByUs reports whether the turn is ending, or has ended, on our own interrupt.
func (d *draft) stoppedByUs() bool {
	if d.Phase.InTurn() {
		return d.StopAsked.Within(timing.InterruptLasts, d.Now)
	}
	return d.StopAsked != 0 && d.Outcome == core.Interrupted
}

// enter is the one place where a record's phase changes. claim has the words and the ending that go with the event.
func (d *draft) enter(event event, claim core.Claim, cause core.Cause) {
	from, was := d.Phase, d.Was
	d.Phase = step(from, was.Phase, event)
	if d.Phase == core.PhaseAbsent {
		d.Record = core.Record{}
		return
	}
	news := d.noteEvent(event, from, claim)
	if d.Phase != core.PhaseSuspended && from != core.PhaseSuspended {
		d.noteDialog(from)
		d.UntilSeen = d.Phase == core.PhaseAsked || d.awaitsVisit()
	}
	if news || d.State() != from.State() || from == core.PhaseAsked && d.Phase != from {
		d.noteChange(cause, claim.Quiet, news)
		d.Unseen = d.Unseen || !d.watched && staysUnseen(event, from, was)
	}
}

// noteEvent changes what goes with the new phase, and reports whether that is news to the person.
func (d *draft) noteEvent(event event, from core.Phase, claim core.Claim) (news bool) {
	switch {
	case event == dismissed:
		d.Dismissed, d.Unseen = true, false
	case d.Phase == core.PhaseCrashed:
		return d.crash(from)
	case event == suspended || event == continued:
		d.pause(from)
	case event == rested || event == restedAsking:
		return d.rest(from, claim)
	default:
		d.work(from, claim)
	}
	return false
}

// staysUnseen reports whether an event leaves an end of a turn that nobody has looked at.
func staysUnseen(event event, from core.Phase, was core.Was) bool {
	return event == continued && was.Unseen || event == rested && from == core.PhaseAsked
}

// crash keeps only what tells which agent it was. It reports whether the crash is new.
func (d *draft) crash(from core.Phase) bool {
	if from == core.PhaseCrashed {
		return false
	}
	d.Record = core.Record{
		Agent: d.Agent, Phase: d.Phase, Message: "It ended in the middle of a turn.", Ending: core.Ending{Outcome: core.Crashed},
		Private: core.Private{Began: d.Began, Turn: d.Turn, PanePID: d.PanePID, Origin: d.Origin, Conversation: d.Conversation},
	}
	return true
}

// pause puts a suspended agent's phase and message aside, or brings them back.
func (d *draft) pause(from core.Phase) {
	switch {
	case d.Phase == from:
	case from == core.PhaseSuspended:
		d.Message, d.Was = d.Was.Message, core.Was{}
	default:
		d.Message, d.Was = "", core.Was{Phase: from, Message: d.Message, Unseen: d.Unseen}
	}
}

// work notes the beginning of a turn, if the agent was in none.
func (d *draft) work(from core.Phase, claim core.Claim) {
	d.Message = claim.Message
	if d.Phase.InTurn() && !from.InTurn() && from != core.PhaseVisited {
		d.Turn, d.Began, d.StopAsked = d.Turn+1, d.Now, 0
	}
	if d.Phase.InTurn() {
		d.Ending = core.Ending{ResetsAt: claim.ResetsAt, Resumes: claim.Resumes}
	}
}

// rest notes how a turn has ended, and reports whether that is news to the person.
func (d *draft) rest(from core.Phase, claim core.Claim) (news bool) {
	if d.HookActive() {
		d.Report = core.Claim{At: d.Report.At}
	}
	ends := from.InTurn() || from == core.PhaseVisited
	// A failure is news also when the agent is idle already, as when it gives up waiting for a limit to end.
	failsAnew := !ends && claim.Outcome.IsFailure() && (claim.Outcome != d.Outcome || claim.Message != d.Message)
	switch {
	case ends || failsAnew:
		d.Message, d.Ending, d.Dismissed = claim.Message, d.ending(claim), false
	case !d.Outcome.IsFailure(): // else the error stays
		d.Message = claim.Message
		d.Asks = d.Asks || d.Outcome.IsFinish() && claim.Question != "" // a slow hook tells of the end that is shown already
	}
	if d.Phase == core.PhaseAsked {
		d.Message = claim.Question
	}
	return (ends || failsAnew) && !claim.Quiet
}

func (d *draft) ending(claim core.Claim) core.Ending {
	ending := claim.Ending
	ending.Asks = claim.Question != ""
	switch {
	case ending.Outcome == core.Limited && d.Outcome == core.Limited: // it is the same limit
		ending.ResetsAt = cmp.Or(ending.ResetsAt, d.ResetsAt)
	case ending.Outcome != "":
	case claim.Quiet && d.Reporter == core.FromAgent:
		ending.Outcome = core.Interrupted
	case claim.Unjudged:
		ending.Outcome = core.Ended
	default:
		ending.Outcome = core.Done
	}
	return ending
}

// awaitsVisit reports whether a dialog is open that only a visit would end. A script that gave its pid reports again, or ends.
func (d *draft) awaitsVisit() bool {
	tellsItself := d.Reporter == core.FromAgent || d.Reporter == core.FromScript && d.Owner.PID != 0
	return d.Phase == core.PhaseDialog && !tellsItself && !d.watched
}

// noteChange notes when and why the pane changed, and whether that is due an alert. news is for the end of a turn.
func (d *draft) noteChange(cause core.Cause, quiet, news bool) {
	d.Cause, d.Changed, d.Since = cause, d.Now, d.Now.Time().Unix()
	d.Unseen = news && d.State() != core.Blocked && !d.watched
	switch {
	case quiet:
		d.NoAlert = core.NoAlertQuiet
	case d.State() != core.Blocked && !news:
		d.NoAlert = core.NoAlertRoutine
	case d.watched:
		d.NoAlert = core.NoAlertWatched
	default:
		d.NoAlert = ""
	}
}

// Dismiss returns the record without the mark of a failure. The outcome stays, unless its agent has gone.
func Dismiss(record core.Record) core.Record {
	d := draft{Record: record}
	d.enter(dismissed, core.Claim{}, "")
	return d.Record
}
