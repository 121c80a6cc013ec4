package core

import (
	"cmp"
	"errors"
	"slices"
)

// AnyPrompt is the value of Report.ClosesPrompt that ends whichever prompt is open, and does nothing else.
const AnyPrompt = "*"

// Report is what a hook or a script says about a pane. State None means gone.
// A plugin's hook outlives an upgrade and goes on sending these, so the JSON names stay.
type Report struct {
	Claim
	Pane         string
	Agent        string
	Owner        ProcessID
	Usage        Usage
	Source       Source `json:"Native"`
	Origin       Origin
	Conversation Conversation
	// DeferToTitle leaves the state to the pane's title, where that follows it.
	DeferToTitle bool `json:"Tentative"`
	// Headless marks a run with no screen of its own, which never displaces another agent.
	Headless bool
	// ClosesPrompt, if set, is the message of the only prompt that this report may end.
	ClosesPrompt string `json:"Answers"`
	// Ancestors are the processes above the agent that may themselves be an agent.
	Ancestors []ProcessID
	// AncestorPIDs, unless empty, are the pids one of which must be the pane's process.
	AncestorPIDs []int `json:"Hosts"`
}

// The reasons for which a report changes nothing.
var (
	ErrElsewhere = errors.New("the agent does not run in the pane that TMUX_PANE names")
	errNested    = errors.New("the pane belongs to another agent")
	errLate      = errors.New("a newer report has arrived")
	errUnrelated = errors.New("the report does not answer an open prompt")
)

// Apply returns what a report does to a pane, or why it does nothing.
func Apply(pane Pane, report Report, now Clock) (Change, error) {
	record := pane.Record
	if pane.respawned() || record.Untested && !report.Headless && report.State != None {
		record = Record{}
	}
	if record.Source == FromAgent && report.Owner.PID == 0 && cmp.Or(report.Agent, record.Agent) == record.Agent {
		// It speaks for the pane's agent, whose authority must go on being read.
		report.Agent, report.Owner = record.Agent, record.Owner
		if report.State != None {
			report.Source = FromAgent
		}
	}
	if err := admit(record, pane.PID, report, now); err != nil {
		return Change{Before: pane, After: pane.Record}, err
	}
	switch {
	case report.State == None && record.Crashed() && report.Source == FromAgent: // the heartbeat saw it go first
		return Change{Before: pane, After: record}, nil
	case report.State == None && report.Source == FromAgent: // agents also say so when a signal ends them
		return Change{Before: pane, After: record.afterExit(pane.Watched, now)}, nil
	case report.State == None:
		return Change{Before: pane}, nil
	}
	claim := report.sanitized()
	if claim.State == Idle && record.starting(now) { // the turn was too short for the title to show it
		record = record.enter(record.Last, ByReport, pane.Watched, now)
	}
	if report.DeferToTitle && claim.State == record.Last.State {
		claim.Message = cmp.Or(claim.Message, record.Last.Message)
	}
	endsTurn := record.visited() && claim.State == Idle && !claim.Quiet
	waits := record.waitsForAuthority(report)
	record = record.ownedBy(cmp.Or(SanitizeLine(report.Agent), record.Agent), report.Owner, report.Source)
	if old, id := record.Conversation.ID, report.Conversation.ID; old != "" && id != "" && id != old {
		record.Usage.Transcript = "" // it is the old conversation's
	}
	record.PanePID, record.Last, record.Usage = pane.PID, claim, record.Usage.With(report.Usage)
	record.Headless = report.Headless
	record.HookActive, record.Origin, record.Conversation = claim.State.Active(), cmp.Or(report.Origin, record.Origin), record.Conversation.With(report.Conversation)
	if !waits {
		if endsTurn {
			record.State, record.Cause = Working, ByReport // a visit cleared the script's Blocked, but its turn went on until now
		}
		record = record.enter(claim, ByReport, pane.Watched, now)
	}
	return Change{Before: pane, After: record}, nil
}

// waitsForAuthority reports whether a report only leaves its reason, and the heartbeat makes the change.
func (r Record) waitsForAuthority(report Report) bool {
	switch {
	case r.Source != FromAgent || r.Owner.PID == 0 || r.Owner != report.Owner || r.State == report.State || r.Question:
		return false
	case r.State.Active() && report.State == Idle: // the agent may go straight on
		return true
	}
	return r.Tracked && (report.DeferToTitle || r.State == Blocked) // a prompt can be queued under an open dialog
}

// starting reports whether a hook has just told of a turn that the authority does not show yet.
func (r Record) starting(now Clock) bool {
	return r.State == Idle && r.HookActive && r.Last.State == Working && r.Last.At > r.Changed && r.Last.At.Within(reasonLifetime, now.UnixMicro)
}

// admit returns why a report may not change a record, or nil.
func admit(record Record, panePID int, report Report, now Clock) error {
	otherProcess := record.Owner.PID != 0 && report.Owner.PID != 0 && record.Owner != report.Owner
	beneathOwner := slices.Contains(report.Ancestors, record.Owner)
	otherName := cmp.Or(report.Agent, record.Agent) != record.Agent
	switch {
	case len(report.AncestorPIDs) > 0 && !slices.Contains(report.AncestorPIDs, panePID):
		return ErrElsewhere
	case otherProcess && report.State == None: // only the owner can say that it has gone
		return errNested
	case otherProcess && record.HasActiveOwner() && (report.Headless || beneathOwner): // an agent that the owner has started
		return errNested
	case otherName && record.Source == FromAgent && (beneathOwner || report.Owner == record.Owner): // a script that the owner runs
		return errNested
	case report.At < record.Last.At && record.Last.At <= now.UnixMicro:
		return errLate
	case report.ClosesPrompt == AnyPrompt && record.State != Blocked:
		return errUnrelated
	case report.ClosesPrompt != "" && report.ClosesPrompt != AnyPrompt && record.Last.State == Blocked && SanitizeLine(report.ClosesPrompt) != record.Last.Message:
		return errUnrelated
	}
	return nil
}

// visited reports whether a script's Blocked was cleared by a look at its window.
func (r Record) visited() bool {
	return r.Source != FromAgent && r.State == Idle && r.Last.State == Blocked
}

// ownedBy hands the record to a process, and forgets what was true only of another agent.
func (r Record) ownedBy(agent string, owner ProcessID, source Source) Record {
	if r.Crashed() || owner != r.Owner && r.Owner.PID != 0 && source != FromScript {
		r.Conversation, r.Ending, r.Failure, r.Message = Conversation{}, Ending{}, false, ""
	}
	if owner != r.Owner {
		r.Origin, r.Alert, r.Alerted = Origin{}, Relayed{}, 0
	}
	if agent != r.Agent {
		r.Tracked, r.HookActive, r.Usage, r.Last = false, false, Usage{}, Claim{}
	}
	r.Agent, r.Owner, r.Source = agent, owner, source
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
