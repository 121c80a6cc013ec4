package core

import (
	"encoding/json"
	"strings"
)

// A record stores these codes, never a sentence, so that the wording can change while tmux runs.

// Source is the kind of program that reports for a pane.
type Source string

// Only FromAgent can tell when a dialog closes. For the others, a visit to the window ends Blocked,
// unless a script has given its pid.
const (
	FromScript Source = ""      // agent-report
	FromHook   Source = "hook"  // hooks, with nothing to check them against
	FromAgent  Source = "agent" // an agent whose file, title, screen or events are followed
	FromRelay  Source = "relay" // a tmux in the pane, for all its agents
)

// UnmarshalJSON also takes the boolean that the first release wrote here.
func (s *Source) UnmarshalJSON(text []byte) error {
	if text[0] != '"' {
		*s = map[string]Source{"true": FromAgent}[string(text)]
		return nil
	}
	return json.Unmarshal(text, (*string)(s))
}

// Cause is what made a change of state. A record of the first release has a phrase here.
type Cause string

// The causes.
const (
	ByReport  Cause = "report"
	ByFile    Cause = "file"
	ByTitle   Cause = "title"
	ByScreen  Cause = "screen"
	BySuspend Cause = "suspend"
	ByResume  Cause = "resume"
	ByVisit   Cause = "visit"
	ByExit    Cause = "exit"
	ByRelay   Cause = "relay"
	// ByStart is for what an agent shows before its first prompt, which is no turn.
	ByStart Cause = "start"
)

// NoAlertReason is why a change raised no alert. It is empty for one that did.
type NoAlertReason string

// The reasons.
const (
	NoAlertQuiet   NoAlertReason = "quiet"   // an interrupt, a denial or a start
	NoAlertNeeded  NoAlertReason = "routine" // neither a dialog nor the end of a turn
	NoAlertWatched NoAlertReason = "watched"
	NoAlertRelayed NoAlertReason = "relayed" // the tmux in the pane decides when to alert
)

// UnmarshalText also takes the sentences that the first release wrote here.
func (r *NoAlertReason) UnmarshalText(text []byte) error {
	*r = NoAlertReason(text)
	for word, code := range map[string]NoAlertReason{"quiet": NoAlertQuiet, "neither": NoAlertNeeded, "watched": NoAlertWatched} {
		if strings.Contains(string(text), word) {
			*r = code
		}
	}
	return nil
}
