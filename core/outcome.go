package core

import "time"

// Outcome is how a turn ended, as @agent_outcome holds it. It is empty during a turn, and before the first.
type Outcome string

// The outcomes.
const (
	Done        Outcome = "done"
	Failed      Outcome = "failed"
	Limited     Outcome = "limited"     // by a usage limit
	Interrupted Outcome = "interrupted" // or denied
	Crashed     Outcome = "crashed"     // the agent died in mid-turn, unwatched
	Ended       Outcome = "ended"       // with nothing to tell a success from an error or an interrupt
)

// Outcomes lists them all.
var Outcomes = []Outcome{Done, Failed, Limited, Interrupted, Crashed, Ended}

// IsFinish reports whether an outcome gets the usual mark and sound.
func (o Outcome) IsFinish() bool { return o == Done || o == Ended }

// IsFailure reports whether an outcome gets the failure's mark and sound.
func (o Outcome) IsFailure() bool { return o == Failed || o == Limited || o == Crashed }

// Ending is what is known of how a turn ended.
type Ending struct {
	Outcome Outcome `json:",omitzero"`
	// Answer is the start of the agent's last words, as one line.
	Answer string `json:",omitzero"`
	// Asks means that those words end in a question.
	Asks bool `json:",omitzero"`
	// ResetsAt is when a usage limit ends, in Unix seconds. An agent that waits for that in mid-turn has it too.
	ResetsAt int64 `json:",omitzero"`
	// Resumes means that the agent will go on by itself at ResetsAt.
	Resumes bool `json:",omitzero"`
}

// Limit returns "limited until 15:00", with the date if that is a day or more away, or "" if no reset is known.
// textf chooses the language: fmt.Sprintf gives English.
func (e Ending) Limit(textf func(string, ...any) string, now time.Time) string {
	if e.ResetsAt == 0 {
		return ""
	}
	at, layout := time.Unix(e.ResetsAt, 0).In(now.Location()), "15:04"
	if at.Sub(now).Abs() >= 24*time.Hour {
		layout = textf("2 Jan 15:04")
	}
	return textf("limited until %s", at.Format(layout))
}

// Crashed reports whether the record is all that is left of an agent that died in mid-turn.
func (r Record) Crashed() bool { return r.Outcome == Crashed && r.State == None }

// afterExit returns what is left of a record when its agent has gone. That is nothing, unless it was
// known to be in mid-turn and nobody saw it go. A script or a headless run may end whenever it likes.
func (r Record) afterExit(watched bool, now Clock) Record {
	inTurn := r.State.Active() && !r.Question && !r.endReported() && r.Cause != ByStart && (r.Tracked || r.HookActive)
	if watched || !inTurn || r.Source == FromScript || r.Headless {
		return Record{}
	}
	return Record{
		Agent: r.Agent, Message: "It ended in the middle of a turn.", Unseen: true, Failure: true, Since: now.Time().Unix(), Ending: Ending{Outcome: Crashed},
		Private: Private{
			Changed: now.UnixMicro, Began: r.Began, Turn: r.Turn, Cause: ByExit, PanePID: r.PanePID, Origin: r.Origin, Conversation: r.Conversation,
		},
	}
}

// Dismissed returns the record without the mark of a failure. The outcome stays, unless its agent has gone.
func (r Record) Dismissed() Record {
	if r.Crashed() {
		return Record{}
	}
	r.Failure, r.Unseen = false, false
	return r
}
