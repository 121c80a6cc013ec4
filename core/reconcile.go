package core

import (
	"cmp"
	"time"
)

const (
	// reportGrace is how long a report stands against older evidence: a session file changes only after the hook returns.
	reportGrace = 500 * time.Millisecond
	// startGrace is reportGrace for a turn's start against a file that is known to be older. Other hooks and a busy machine delay that file.
	startGrace = 3 * time.Second
	// reasonLifetime is how long a report's reason waits for the authority to show the same state.
	reasonLifetime = 5 * time.Second
)

// ProcessStatus is the condition of an agent's process.
type ProcessStatus int

// A process that has left its pane counts as Dead.
const (
	Running ProcessStatus = iota
	Suspended
	Dead
)

// StatusOf returns the condition of a process that has been read.
func StatusOf(process Process, alive bool) ProcessStatus {
	switch {
	case !alive:
		return Dead
	case process.Stopped:
		return Suspended
	}
	return Running
}

// Evidence is what an agent's authority says. State None is silence, which proves nothing.
type Evidence struct {
	Claim
	Cause Cause
	// Conversation has the id, the title and the first prompt, as far as the authority tells them.
	Conversation Conversation
	// Usage is set now and then, when it has been read from the agent's files.
	Usage Usage
	// Headless marks a run with no screen of its own.
	Headless bool
	// Tracked says that the title or the session file was seen to follow the state.
	Tracked bool
	// Settling asks for another look in a moment.
	Settling bool
	// File is a file whose changes are news.
	File string
	// Untested says that the description behind it has never met the real agent.
	Untested bool
	// TitleTells says that the title will announce the next change, so that a screen which was read need not be polled.
	TitleTells bool
	// Remote is the condition of a remote agent, as far as its screen tells.
	Remote ProcessStatus
}

// Observation is one look at a pane.
type Observation struct {
	// ProcessStatus is that of the recorded owner.
	ProcessStatus ProcessStatus
	// Agent and Process name whom the evidence is about.
	Agent   string
	Process ProcessID
	// Start is the folder and the arguments of that process, and the session that those resume.
	Start Conversation
	// Origin is set if that process is a link, and Relay if a tmux behind it tells of its agents.
	Origin Origin
	Relay  *Relay
	Evidence
}

// Reconcile corrects a pane's record by what was seen.
func Reconcile(pane Pane, seen Observation, now Clock) Change {
	record := pane.Record
	newcomer := seen.State != None && seen.Process != record.Owner
	switch {
	case pane.respawned() || record.Crashed() && pane.Watched:
		return Change{Before: pane}
	case seen.Relay != nil && (seen.Process == record.Owner || !record.HasActiveOwner() || seen.ProcessStatus != Running):
		return Change{Before: pane, After: record.relayed(seen, pane.PID, now)}
	case record.Crashed() && !newcomer:
		return Change{Before: pane, After: record}
	case seen.ProcessStatus == Dead || pane.Dead:
		if record.Remote() && record.State == None && seen.Remote != Dead { // a link goes silent before it ends
			record.State = record.Last.State
		}
		return Change{Before: pane, After: record.afterExit(pane.Watched, now)}
	case seen.ProcessStatus == Suspended && !newcomer:
		return Change{Before: pane, After: record.suspend(now)}
	case newcomer && (!record.HasActiveOwner() || seen.ProcessStatus == Suspended) && !record.Last.At.Within(reportGrace, now.UnixMicro):
		record = record.ownedBy(seen.Agent, seen.Process, FromAgent)
		record.PanePID, record.Origin, record.Untested = pane.PID, seen.Origin, seen.Untested
	case newcomer:
		seen.Evidence = Evidence{}
	}
	if record.Source == FromAgent && seen.Process == record.Owner {
		if seen.Conversation.ID == NoConversation {
			record.Usage.Transcript = ""
		}
		if record.Conversation.ID != "" || record.Conversation.Left { // it may have moved on since
			seen.Start.ID = ""
		}
		record.Conversation = record.Conversation.With(seen.Start).With(seen.Conversation)
		record.Headless = record.Headless || seen.Headless
		if usage := record.Usage.With(seen.Usage); usage.NearlyFull() != record.Usage.NearlyFull() || usage.Transcript != record.Usage.Transcript { // else it is not worth a write
			record.Usage = usage
		}
	}
	record.Tracked = record.Tracked || seen.Tracked
	if claim, cause, ok := record.correction(seen.Evidence, pane.Watched, now); ok {
		record = record.enter(claim, cause, pane.Watched, now)
	}
	record.Resumes = record.Resumes || record.stillLimited(seen.Evidence) && seen.Resumes
	if record.State == Blocked && record.visitUnblocks() && !pane.Watched {
		record.UntilSeen = true
	}
	record.Unseen = record.Unseen && !pane.Watched
	return Change{Before: pane, After: record}
}

// suspend takes the dot away, and keeps the state for when the process resumes.
func (r Record) suspend(now Clock) Record {
	if r.State == None {
		return r
	}
	r.Last = Claim{State: r.State, Message: r.Message, Quiet: true, At: r.Last.At}
	if r.Question {
		r.Last.State, r.Last.Message = Idle, ""
	}
	return r.enter(Claim{Quiet: true}, BySuspend, false, now)
}

// correction returns the claim that should replace the record's state, if one should.
func (r Record) correction(evidence Evidence, watched bool, now Clock) (claim Claim, cause Cause, ok bool) {
	switch {
	case r.Contradicts(evidence) && r.yieldsTo(evidence, now):
		return r.explain(evidence.Claim, now), evidence.Cause, true
	case r.State == Working && r.Cause == ByStart && evidence.State == Working && evidence.Cause != ByStart:
		return evidence.sanitized(), evidence.Cause, true
	case r.State == None && r.Last.State != None:
		return r.Last, ByResume, true
	case r.UntilSeen && watched && evidence.State != Blocked:
		return Claim{State: Idle, Quiet: true}, ByVisit, true
	case r.stillLimited(evidence) && r.Resumes && !evidence.Resumes: // it has given up waiting
		return evidence.sanitized(), evidence.Cause, true
	}
	return Claim{}, "", false
}

func (r Record) stillLimited(evidence Evidence) bool {
	return r.State == Idle && r.Outcome == Limited && evidence.State == Idle && evidence.Outcome == Limited
}

// Contradicts reports whether the evidence shows another state than the record.
func (r Record) Contradicts(evidence Evidence) bool {
	stillAsking := r.Question && evidence.State == Idle
	return evidence.State != None && evidence.State != r.State && !stillAsking
}

func (r Record) yieldsTo(evidence Evidence, now Clock) bool {
	leftToAuthority := r.Last.State != r.State
	grace := reportGrace
	if r.State == Working && evidence.State == Idle && evidence.At != 0 {
		grace = startGrace
	}
	return leftToAuthority || evidence.At > r.Last.At || !r.Last.At.Within(grace, now.UnixMicro)
}

// explain completes an authority's claim with the reason that a hook gave for the same state.
func (r Record) explain(claim Claim, now Clock) Claim {
	claim = claim.sanitized()
	reported := r.Last.State == claim.State && (r.Last.At.Within(reasonLifetime, now.UnixMicro) || r.State == None)
	if reported {
		claim.Message = cmp.Or(r.Last.Message, claim.Message)
		claim.Question = cmp.Or(r.Last.Question, claim.Question)
	}
	switch {
	case reported && (r.Last.At > r.Changed || r.State == None):
		claim.Quiet, claim.Unjudged = r.Last.Quiet, r.Last.Unjudged
		claim.Ending = Ending{ // a file knows more than a hook
			Outcome: cmp.Or(claim.Outcome, r.Last.Outcome), Answer: cmp.Or(claim.Answer, r.Last.Answer),
			ResetsAt: cmp.Or(claim.ResetsAt, r.Last.ResetsAt), Resumes: claim.Resumes || r.Last.Resumes,
		}
	case r.State == Blocked && claim.State == Idle && !claim.Outcome.IsFailure():
		claim.Quiet = true // only a refusal leads from a dialog straight to idle
	}
	return claim
}
