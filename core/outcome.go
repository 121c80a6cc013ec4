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
	return textf("limited until %s", clockTime(e.ResetsAt, textf, now))
}

func clockTime(seconds int64, textf func(string, ...any) string, now time.Time) string {
	at, layout := time.Unix(seconds, 0).In(now.Location()), "15:04"
	if at.Sub(now).Abs() >= 24*time.Hour {
		layout = textf("2 Jan 15:04")
	}
	return at.Format(layout)
}
