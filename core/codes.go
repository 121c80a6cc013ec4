package core

// A record stores these codes, never a sentence, so that the wording can change while tmux runs.

// Reporter is the kind of program that reports for a pane.
type Reporter string

// Only FromAgent can tell when a dialog closes. For the others, a visit to the window ends Blocked,
// unless a script has given its pid.
const (
	FromScript Reporter = ""      // agent-report
	FromHook   Reporter = "hook"  // hooks, with nothing to check them against
	FromAgent  Reporter = "agent" // an agent whose file, title, screen or events are followed
	FromRelay  Reporter = "relay" // a tmux in the pane, for all its agents
)

// Cause is what made a change of state. It is for people to read, and decides nothing once it is recorded.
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
	NoAlertRoutine NoAlertReason = "routine" // neither a dialog nor the end of a turn
	NoAlertWatched NoAlertReason = "watched"
	NoAlertRelayed NoAlertReason = "relayed" // the tmux in the pane decides when to alert
)
