package state

import (
	"cmp"

	"tmux-agent-state/core"
	"tmux-agent-state/core/decide/timing"
)

// Three kinds of witness tell of an agent. When they disagree, they rank in this order:
//
//  1. Its process. If that is dead or suspended, there is no dot.
//  2. Its sources, of which an Arbiter has picked one signal. That overrules a report which is older, or has had its time.
//  3. Its last report.

// Observation is one look at a pane.
type Observation struct {
	// ProcessStatus is that of the recorded owner.
	ProcessStatus core.ProcessStatus
	// Agent and Process name whom the evidence is about.
	Agent   string
	Process core.ProcessID
	// Start is the folder and the arguments of that process, and the session that those resume.
	Start core.Conversation
	// Origin is set if that process is a link, and Relay if a tmux behind it tells of its agents.
	Origin core.Origin
	Relay  *core.Relay
	Evidence
}

// Reconcile corrects a pane's record by what was seen.
func Reconcile(pane core.Pane, seen Observation, moment Moment) core.Change {
	d := newDraft(pane, moment)
	newcomer := seen.Process != pane.Owner && (seen.State != core.None || isUnclaimed(pane.Record, seen.Agent))
	switch {
	case pane.Respawned(), pane.Crashed() && pane.Watched:
		d.enter(left, core.Claim{}, core.ByExit)
	case seen.Relay != nil && d.acceptsRelay(seen):
		d.mirror(seen, pane.PID)
	case pane.Crashed() && !newcomer:
	case seen.ProcessStatus == core.Dead || pane.Dead:
		if pane.Remote() && seen.Remote != core.Dead { // a link goes silent before it ends
			d.resume()
		}
		d.exit()
	case seen.ProcessStatus == core.Suspended && !newcomer:
		d.enter(suspended, core.Claim{Quiet: true}, core.BySuspend)
	default:
		d.weigh(seen, newcomer, pane.PID)
	}
	return core.Change{Before: pane, After: d.Record}
}

// isUnclaimed reports whether a record has only what the public options say of this agent, as after an upgrade.
func isUnclaimed(record core.Record, agent string) bool {
	return record.Private == core.Private{} && record.State() != core.None && agent != "" && record.Agent == agent
}

func (d *draft) resume() {
	if d.Phase == core.PhaseSuspended {
		d.enter(continued, core.Claim{Quiet: true}, core.ByResume)
	}
}

// exit tells a crash from any other end. A script or a headless run may end whenever it likes,
// and only a turn that a source or a hook vouches for is known to be unfinished.
func (d *draft) exit() {
	vouched := (d.Tracked || d.HookActive()) && !d.EndReported()
	if d.Crashed() || vouched && !d.watched && d.Reporter != core.FromScript && !d.Headless {
		d.enter(diedUnwatched, core.Claim{}, core.ByExit)
	} else {
		d.enter(left, core.Claim{}, core.ByExit)
	}
}

// weigh takes in what the sources of a running process show.
func (d *draft) weigh(seen Observation, newcomer bool, panePID int) {
	switch {
	case newcomer && d.yields(seen):
		d.handTo(seen.Agent, seen.Process, core.FromAgent)
		d.PanePID, d.Origin, d.Untested = panePID, seen.Origin, seen.Untested
	case newcomer:
		seen.Evidence = Evidence{}
	}
	if d.Reporter == core.FromAgent && seen.Process == d.Owner {
		d.noteAbout(seen)
	}
	d.Tracked = d.Tracked || seen.Tracks && seen.Process == d.Owner
	if d.Phase == core.PhaseSuspended { // what has changed meanwhile comes with the next look, so that an end is news
		d.resume()
		return
	}
	d.correct(seen.Signal)
	if seen.Dialog != nil && seen.Process == d.Owner {
		d.Record = SeeDialog(d.Record, *seen.Dialog, d.Now)
	}
	d.UntilSeen = d.UntilSeen || d.awaitsVisit()
	d.Unseen = d.Unseen && !d.watched
}

func (d *draft) noteAbout(seen Observation) {
	if d.Conversation.ID != "" || d.Conversation.Left { // a command line names only the first conversation
		seen.Start.ID = ""
	}
	d.describe(seen.Start)
	d.describe(seen.Conversation)
	d.Headless = d.Headless || seen.Headless
	usage := d.Usage.With(seen.Usage)
	if usage.NearlyFull() != d.Usage.NearlyFull() || usage.Transcript != d.Usage.Transcript { // else it is not worth a write
		d.Usage = usage
	}
}

// correct follows a source's signal, if that differs from the record and outranks the last report.
func (d *draft) correct(signal core.Signal) {
	aboutLimit := d.Phase == core.PhaseIdle && d.Outcome == core.Limited && signal.Outcome == core.Limited && signal.At > d.Changed
	switch {
	case Contradicts(d.Record, signal) && d.outranksReport(signal):
		d.take(d.withReason(signal.Claim), signal.Cause, startsUp(d.Record, signal))
	case d.UntilSeen && d.watched && signal.State != core.Blocked:
		d.enter(visited, core.Claim{Quiet: true}, core.ByVisit)
	case aboutLimit && d.Resumes && !signal.Resumes: // it has given up waiting
		d.take(signal.Sanitized(), signal.Cause, false)
	case aboutLimit:
		d.Resumes = signal.Resumes
	}
}

// Contradicts reports whether a signal shows another phase than the record has.
func Contradicts(record core.Record, signal core.Signal) bool {
	if signal.State == core.None || signal.State == core.Idle && record.Phase.TakesPrompt() {
		return false
	}
	return step(record.Phase, "", eventOf(signal.State, startsUp(record, signal))) != record.Phase
}

// startsUp reports whether no prompt is behind a signal. A hook that has told of one knows better than a source.
func startsUp(record core.Record, signal core.Signal) bool {
	return signal.Starting && !record.HookActive()
}

func (d *draft) outranksReport(signal core.Signal) bool {
	stands := timing.ReportStands
	if d.Phase == core.PhaseWorking && signal.State == core.Idle && signal.At != 0 {
		stands = timing.StartStands
	}
	leftToSource := d.Report.State != d.State()
	return leftToSource || signal.At > d.Report.At || !d.Report.At.Within(stands, d.Now)
}

// withReason completes a source's claim with what a hook has said about the same state.
func (d *draft) withReason(claim core.Claim) core.Claim {
	claim, report := claim.Sanitized(), d.Report
	reported := report.State == claim.State && report.At.Within(timing.ReasonLasts, d.Now)
	if reported {
		claim.Message = cmp.Or(report.Message, claim.Message)
		claim.Question = cmp.Or(report.Question, claim.Question)
	}
	switch {
	case reported && report.At > d.Changed: // a source knows more of the ending than a hook
		claim.Quiet, claim.Unjudged = report.Quiet || claim.Outcome == core.Interrupted, report.Unjudged
		claim.Outcome, claim.Answer = cmp.Or(claim.Outcome, report.Outcome), cmp.Or(claim.Answer, report.Answer)
		claim.ResetsAt, claim.Resumes = cmp.Or(claim.ResetsAt, report.ResetsAt), claim.Resumes || report.Resumes
	case claim.State != core.Idle:
	case !d.Phase.InTurn() && d.Outcome != core.Limited: // no turn has ended, whatever a log says of an earlier one
		claim = core.Claim{State: core.Idle, Quiet: true}
	case d.Phase == core.PhaseDialog && !claim.Outcome.IsFailure():
		claim.Quiet = true // only a refusal leads from a dialog straight to idle
	}
	return claim
}

// hear takes in a report from a sender that may have the pane.
func (d *draft) hear(report core.Report, panePID int) {
	claim := report.Sanitized()
	if report.Owner == d.Owner {
		d.resume()
	}
	if claim.State == core.Idle && d.turnIsUnshown() {
		d.take(d.Report, core.ByReport, false)
	}
	if report.SourceDecides && claim.State == d.Report.State {
		claim.Message = cmp.Or(claim.Message, d.Report.Message)
	}
	waits, before, asking := d.leavesToSource(report), d.Report, d.Phase.HasDialog()
	d.handTo(cmp.Or(core.SanitizeLine(report.Agent), d.Agent), report.Owner, report.Reporter)
	d.describe(report.Conversation)
	d.PanePID, d.Report, d.Headless = panePID, claim, report.Headless
	d.Usage, d.Origin = d.Usage.With(report.Usage), cmp.Or(report.Origin, d.Origin)
	if !waits {
		d.take(claim, core.ByReport, false)
	}
	if asking && claim.State == core.Blocked {
		d.hearOfDialog(before)
	}
}

// turnIsUnshown reports whether a hook has just told of a turn that no source shows yet. A short one may never show.
func (d *draft) turnIsUnshown() bool {
	fresh := d.Report.At > d.Changed && d.Report.At.Within(timing.ReasonLasts, d.Now)
	return !d.Phase.InTurn() && d.Report.State == core.Working && fresh
}

// leavesToSource reports whether a report only leaves its reason, and the heartbeat makes the change.
func (d *draft) leavesToSource(report core.Report) bool {
	fromOwner := d.Reporter == core.FromAgent && d.Owner.PID != 0 && d.Owner == report.Owner
	switch {
	case !fromOwner || d.State() == report.State || d.Phase == core.PhaseAsked:
		return false
	case d.Phase.InTurn() && report.State == core.Idle: // the agent may go straight on
		return true
	case d.Phase == core.PhaseStartDialog && report.State == core.Idle: // a session may start under an open question
		return true
	}
	return d.Tracked && (report.SourceDecides || d.Phase == core.PhaseDialog) // a prompt can be queued under an open dialog
}
