package state

import (
	"cmp"
	"errors"
	"slices"

	"tmux-agent-state/core"
	"tmux-agent-state/core/decide/timing"
)

// The reasons for which a report changes nothing.
var (
	ErrElsewhere = errors.New("the agent does not run in the pane that TMUX_PANE names")
	errNested    = errors.New("the pane belongs to another agent")
	errLate      = errors.New("a newer report has arrived")
	errUnrelated = errors.New("the report does not answer an open prompt")
)

// Apply returns what a hook's or a script's report does to a pane, or why it does nothing.
func Apply(pane core.Pane, report core.Report, moment Moment) (core.Change, error) {
	d := newDraft(pane, moment)
	if pane.Respawned() || d.Untested && !report.Headless && report.State != core.None {
		d.enter(left, core.Claim{}, core.ByExit)
	}
	report = d.attributed(report)
	if err := cmp.Or(d.checkSender(report, pane.PID), d.checkOrder(report)); err != nil {
		return core.Change{Before: pane, After: pane.Record}, err
	}
	switch {
	case report.State != core.None:
		d.hear(report, pane.PID)
	case report.Reporter == core.FromAgent: // agents also say that they have gone when a signal ends them
		d.exit()
	default:
		d.enter(left, core.Claim{}, core.ByReport)
	}
	return core.Change{Before: pane, After: d.Record, Quit: report.State == core.None && report.Quiet}, nil
}

// attributed makes a report that names no process and no other agent one from the pane's own, whose sources go on being read.
func (d *draft) attributed(report core.Report) core.Report {
	if d.Reporter != core.FromAgent || report.Owner.PID != 0 || cmp.Or(report.Agent, d.Agent) != d.Agent {
		return report
	}
	report.Agent, report.Owner = d.Agent, d.Owner
	if report.State != core.None {
		report.Reporter = core.FromAgent
	}
	return report
}

// checkSender returns why a report's sender may not change the record, or nil.
func (d *draft) checkSender(report core.Report, panePID int) error {
	otherProcess := d.Owner.PID != 0 && report.Owner.PID != 0 && d.Owner != report.Owner
	beneathOwner := slices.Contains(report.Ancestors, d.Owner)
	startedByOwner := otherProcess && d.HasActiveOwner() && (report.Headless || beneathOwner)
	ownersScript := cmp.Or(report.Agent, d.Agent) != d.Agent && (beneathOwner || report.Owner == d.Owner)
	switch {
	case len(report.AncestorPIDs) > 0 && !slices.Contains(report.AncestorPIDs, panePID):
		return ErrElsewhere
	case otherProcess && report.State == core.None: // only the owner can say that it has gone
		return errNested
	case startedByOwner, ownersScript && d.Reporter == core.FromAgent:
		return errNested
	}
	return nil
}

// checkOrder returns why a report comes too late or is about something else, or nil.
func (d *draft) checkOrder(report core.Report) error {
	switch closes := report.ClosesPrompt; {
	case report.At < d.Report.At && d.Report.At <= d.Now:
		return errLate
	case closes == core.AnyPrompt && d.State() != core.Blocked:
		return errUnrelated
	case closes != "" && closes != core.AnyPrompt && d.Report.State == core.Blocked && core.SanitizeLine(closes) != d.Report.Message:
		return errUnrelated
	}
	return nil
}

// yields reports whether the pane goes to a process that was found in it, and shows a state.
func (d *draft) yields(seen Observation) bool {
	free := !d.HasActiveOwner() || seen.ProcessStatus == core.Suspended
	return free && !d.Report.At.Within(timing.ReportStands, d.Now)
}

// handTo gives the record to a process, and forgets what was true only of another.
func (d *draft) handTo(agent string, owner core.ProcessID, reporter core.Reporter) {
	if d.Crashed() || d.Phase == core.PhaseSuspended && owner != d.Owner {
		turn := d.Turn
		d.enter(left, core.Claim{}, core.ByExit)
		d.Turn = turn // the count is the pane's
	}
	if owner != d.Owner && d.Owner.PID != 0 && reporter != core.FromScript {
		d.Conversation, d.Usage, d.Ending, d.Message = core.Conversation{}, core.Usage{}, core.Ending{}, ""
	}
	if owner != d.Owner {
		d.Origin, d.RelayedAlert, d.RelayedAt = core.Origin{}, core.Relayed{}, 0
	}
	if agent != d.Agent {
		d.Tracked, d.Usage, d.Report = false, core.Usage{}, core.Claim{}
	}
	d.Agent, d.Owner, d.Reporter = agent, owner, reporter
}

// describe stores what a report or the sources tell of the conversation.
func (d *draft) describe(conversation core.Conversation) {
	if d.Conversation.ID != "" && conversation.ID != "" && conversation.ID != d.Conversation.ID {
		d.Usage.Transcript = "" // it is the old conversation's
		d.forgetEnding()
	}
	d.Conversation = d.Conversation.With(conversation)
}

// forgetEnding drops how the last turn ended, unless another has begun.
func (d *draft) forgetEnding() {
	if d.Phase == core.PhaseIdle {
		d.Message = ""
	}
	if d.Phase.TakesPrompt() {
		d.Ending, d.Dismissed, d.StopAsked = core.Ending{}, false, 0
	}
}
