package core

import (
	"cmp"
	"time"
)

const (
	// reportHolds is how long a report stands against older evidence: a session file changes only after the hook returns.
	reportHolds = 500 * time.Millisecond
	// reasonHolds is how long a report's reason waits for the authority to show the same state.
	reasonHolds = 5 * time.Second
)

// Life is the condition of an agent's process.
type Life int

// A process that has left its pane counts as Dead.
const (
	Running Life = iota
	Suspended
	Dead
)

// Evidence is what an agent's authority says. State None is silence, which proves nothing.
type Evidence struct {
	Claim
	// Source names the authority, for people.
	Source string
	// Titled says that the title or the session file was seen to follow the state.
	Titled bool
	// Settling asks for another look in a moment.
	Settling bool
	// File is a file whose changes are news.
	File string
}

// Sight is one look at a pane.
type Sight struct {
	// Life is that of the recorded owner.
	Life Life
	// Agent and Process name whom the evidence is about.
	Agent   string
	Process ProcessID
	Evidence
}

// Reconcile corrects a pane's record by what was seen.
func Reconcile(pane Pane, sight Sight, now Now) Change {
	record := pane.Record
	stranger := sight.State != None && sight.Process != record.Owner
	switch {
	case sight.Life == Dead || pane.Dead || pane.respawned():
		return Change{Before: pane}
	case sight.Life == Suspended && !stranger:
		return Change{Before: pane, After: record.suspend(now)}
	case stranger && (!record.Held() || sight.Life == Suspended) && !record.Last.At.Within(reportHolds, now.Moment):
		record = record.ownedBy(sight.Agent, sight.Process, true)
		record.Host = pane.PID
	case stranger:
		sight.Evidence = Evidence{}
	}
	record.Titled = record.Titled || sight.Titled
	if claim, cause, ok := record.correction(sight.Evidence, pane.Watched, now); ok {
		record = record.enter(claim, cause, pane.Watched, now)
	}
	if record.State == Blocked && !record.Native && !pane.Watched {
		record.UntilSeen = true
	}
	record.Unseen = record.Unseen && !pane.Watched
	return Change{Before: pane, After: record}
}

// suspend takes the dot away, and keeps the state for when the process resumes.
func (r Record) suspend(now Now) Record {
	if r.State == None {
		return r
	}
	r.Last = Claim{State: r.State, Message: r.Message, Quiet: true, At: r.Last.At}
	if r.Question {
		r.Last.State, r.Last.Message = Idle, ""
	}
	return r.enter(Claim{Quiet: true}, "the process was suspended", false, now)
}

// correction returns the claim that should replace the record's state, if one should.
func (r Record) correction(evidence Evidence, watched bool, now Now) (claim Claim, cause string, ok bool) {
	switch {
	case r.Contradicts(evidence) && r.yieldsTo(evidence, now):
		return r.explain(evidence.Claim, now), evidence.Source, true
	case r.State == None && r.Last.State != None:
		return r.Last, "the process resumed", true
	case r.UntilSeen && watched && evidence.State != Blocked:
		return Claim{State: Idle, Quiet: true}, "the window was visited", true
	}
	return Claim{}, "", false
}

// Contradicts reports whether the evidence shows another state than the record.
func (r Record) Contradicts(evidence Evidence) bool {
	stillAsking := r.Question && evidence.State == Idle
	return evidence.State != None && evidence.State != r.State && !stillAsking
}

func (r Record) yieldsTo(evidence Evidence, now Now) bool {
	leftToAuthority := r.Last.State != r.State
	return leftToAuthority || evidence.At > r.Last.At || !r.Last.At.Within(reportHolds, now.Moment)
}

// explain completes an authority's claim with the reason that a hook gave for the same state.
func (r Record) explain(claim Claim, now Now) Claim {
	claim.Message, claim.Question = Line(claim.Message), Line(claim.Question)
	foretold := r.Last.State == claim.State && (r.Last.At.Within(reasonHolds, now.Moment) || r.State == None)
	if foretold {
		claim.Message = cmp.Or(r.Last.Message, claim.Message)
		claim.Question = cmp.Or(r.Last.Question, claim.Question)
	}
	switch {
	case foretold && (r.Last.At > r.Changed || r.State == None):
		claim.Quiet = r.Last.Quiet
	case r.State == Blocked && claim.State == Idle:
		claim.Quiet = true // only a refusal leads from a dialog straight to idle
	}
	return claim
}
