package core

import (
	"cmp"
	"errors"
	"slices"
)

// AnyPrompt is the value of Report.Answers that ends whichever prompt is open, and does nothing else.
const AnyPrompt = "*"

// Report is what a hook or a script says about a pane. State None means gone.
type Report struct {
	Claim
	Pane  string
	Agent string
	Owner ProcessID
	Usage Usage
	// Native is set by the adapters that notice when a dialog closes.
	Native bool
	// Tentative leaves the state to the pane's title, where that follows it.
	Tentative bool
	// Headless marks a run with no screen of its own, which never displaces another agent.
	Headless bool
	// Answers, if set, is the message of the only prompt that this report may end.
	Answers string
	// Ancestors are the processes above the agent that may themselves be an agent.
	Ancestors []ProcessID
	// Hosts, if set, are the pids one of which must be the pane's process.
	Hosts []int
}

// The reasons for which a report changes nothing.
var (
	ErrElsewhere = errors.New("the agent does not run in the pane that TMUX_PANE names")
	errNested    = errors.New("the pane belongs to another agent")
	errLate      = errors.New("a newer report has arrived")
	errUnrelated = errors.New("the report does not answer an open prompt")
)

// Apply returns what a report does to a pane, or why it does nothing.
func Apply(pane Pane, report Report, now Now) (Change, error) {
	record := pane.Record
	if pane.respawned() {
		record = Record{}
	}
	if record.Native && report.Owner.PID == 0 && cmp.Or(report.Agent, record.Agent) == record.Agent {
		// It speaks for the pane's agent, whose authority must go on being read.
		report.Agent, report.Owner, report.Native = record.Agent, record.Owner, true
	}
	if err := admit(record, pane.PID, report, now); err != nil {
		return Change{Before: pane, After: pane.Record}, err
	}
	if report.State == None {
		return Change{Before: pane}, nil
	}
	claim := report.Claim
	claim.Message, claim.Question = Line(claim.Message), Line(claim.Question)
	if report.Tentative && claim.State == record.Last.State {
		claim.Message = cmp.Or(claim.Message, record.Last.Message)
	}
	endsTurn := record.visited() && claim.State == Idle && !claim.Quiet
	waits := record.waitsForAuthority(report)
	record = record.ownedBy(cmp.Or(Line(report.Agent), record.Agent), report.Owner, report.Native)
	record.Host, record.Last, record.Usage = pane.PID, claim, record.Usage.With(report.Usage)
	record.HookActive = claim.State.Active()
	if !waits {
		if endsTurn {
			record.State = Working // the visit took only the dot away
		}
		record = record.enter(claim, "a report", pane.Watched, now)
	}
	return Change{Before: pane, After: record}, nil
}

// waitsForAuthority reports whether a report only leaves its reason, and the heartbeat makes the change.
func (r Record) waitsForAuthority(report Report) bool {
	switch {
	case !r.Native || r.Owner.PID == 0 || r.Owner != report.Owner || r.State == report.State || r.Question:
		return false
	case r.State.Active() && report.State == Idle: // the agent may go straight on
		return true
	}
	return r.Titled && (report.Tentative || r.State == Blocked) // a prompt can be queued under an open dialog
}

func admit(record Record, host int, report Report, now Now) error {
	other := record.Owner.PID != 0 && report.Owner.PID != 0 && record.Owner != report.Owner
	beneath := slices.Contains(report.Ancestors, record.Owner)
	switch {
	case report.Hosts != nil && !slices.Contains(report.Hosts, host):
		return ErrElsewhere
	case other && (report.State == None || record.Held() && (report.Headless || beneath)),
		record.Native && cmp.Or(report.Agent, record.Agent) != record.Agent && (beneath || report.Owner == record.Owner):
		return errNested
	case report.At < record.Last.At && record.Last.At <= now.Moment:
		return errLate
	case report.Answers == AnyPrompt && record.State != Blocked:
		return errUnrelated
	case report.Answers != "" && report.Answers != AnyPrompt && record.Last.State == Blocked && Line(report.Answers) != record.Last.Message:
		return errUnrelated
	}
	return nil
}

// visited reports whether a script's Blocked was cleared by a look at its window.
func (r Record) visited() bool { return !r.Native && r.State == Idle && r.Last.State == Blocked }

// ownedBy hands the record to a process, and forgets what was true only of another agent.
func (r Record) ownedBy(agent string, owner ProcessID, native bool) Record {
	if agent != r.Agent {
		r.Titled, r.HookActive, r.Usage, r.Last = false, false, Usage{}, Claim{}
	}
	r.Agent, r.Owner, r.Native = agent, owner, native
	return r
}

// With returns u, updated with whatever newer knows.
func (u Usage) With(newer Usage) Usage {
	return Usage{
		Transcript: cmp.Or(newer.Transcript, u.Transcript),
		Model:      cmp.Or(newer.Model, u.Model),
		Used:       cmp.Or(newer.Used, u.Used),
		Window:     cmp.Or(newer.Window, u.Window),
	}
}

// HandoverVariable carries a hook's whole Report, as JSON, to the agent-report
// that it runs. It is private: the flags of agent-report are the public way in.
const HandoverVariable = "AGENT_STATE_HANDOVER"
