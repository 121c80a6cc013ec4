package core

import (
	"encoding/json"
	"errors"
)

// Claim is a state and its reason, as a report or a source gives it.
type Claim struct {
	State   State  `json:",omitzero"`
	Message string `json:",omitzero"`
	// Quiet is for interrupts, denials and exits: no alert and no unseen mark.
	Quiet bool `json:",omitzero"`
	// Question is the last sentence of a finished turn, if it asks something.
	Question string `json:",omitzero"`
	// Ending is for a claim of Idle. With no Outcome, that is Done, or for an agent's quiet one Interrupted.
	Ending
	// Unjudged means that an error or an interrupt would have looked the same. Ended then takes the place of Done.
	Unjudged bool `json:",omitzero"`
	// At is when the claim became true, or zero if nobody knows.
	At UnixMicro `json:",omitzero"`
}

// Sanitized returns the claim with texts that are safe to show.
func (c Claim) Sanitized() Claim {
	c.Message, c.Question, c.Answer = SanitizeLine(c.Message), SanitizeLine(c.Question), SanitizeLine(c.Answer)
	return c
}

// AnyPrompt is the value of Report.ClosesPrompt that ends whichever prompt is open, and does nothing else.
const AnyPrompt = "*"

// Report is what a hook or a script says about a pane. State None means gone.
type Report struct {
	Claim
	Pane         string
	Agent        string
	Owner        ProcessID
	Usage        Usage
	Reporter     Reporter
	Origin       Origin
	Conversation Conversation
	// SourceDecides leaves the state to a source, where one follows it.
	SourceDecides bool
	// Headless marks a run with no screen of its own, which never displaces another agent.
	Headless bool
	// ClosesPrompt, if set, is the message of the only prompt that this report may end.
	ClosesPrompt string
	// Payload is the agent's own account of an open dialog. A hook keeps it in a file, since it may be large.
	Payload string `json:"-"`
	// Ancestors are the processes above the agent that may themselves be an agent.
	Ancestors []ProcessID
	// AncestorPIDs, unless empty, are the pids one of which must be the pane's process.
	AncestorPIDs []int
}

// reportVersion changes with the meaning of a Report's JSON. A report of another version is refused, not converted.
const reportVersion = 2

var errOtherRelease = errors.New("the report comes from another release of agent-state; " +
	"start the agent again, and upgrade any copy of agent-state in its sandbox")

// reportFields is Report without its methods.
type reportFields Report

type versionedReport struct {
	Version int
	*reportFields
}

// MarshalJSON adds the version.
func (r Report) MarshalJSON() ([]byte, error) {
	return json.Marshal(versionedReport{reportVersion, (*reportFields)(&r)})
}

// UnmarshalJSON refuses a report of another version.
func (r *Report) UnmarshalJSON(text []byte) error {
	report := versionedReport{reportFields: (*reportFields)(r)}
	err := json.Unmarshal(text, &report)
	if report.Version != reportVersion {
		return errOtherRelease
	}
	return err
}

// HandoverVariable carries a hook's whole Report, as JSON, to the agent-report
// that it runs. It is private: the flags of agent-report are the public way in.
const HandoverVariable = "AGENT_STATE_HANDOVER"

// PayloadGap stands between several accounts in a Report's Payload. No JSON holds it.
const PayloadGap = "\x00"
