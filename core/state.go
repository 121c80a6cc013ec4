// Package core is the vocabulary that every other package shares: panes, records, agents, reports and sources.
// It is pure, and knows no agent by name. The packages below it are grouped by what they are for:
// decide, observe, act, keep and plumbing. heartbeat joins them.
package core

// State is what an agent is doing, ordered by urgency.
type State int

// The states. None is a pane with no agent, or with a suspended one.
const (
	None State = iota
	Idle
	Working
	Blocked
)

var stateNames = [...]string{None: "", Idle: "idle", Working: "working", Blocked: "blocked"}

// String returns the state as @agent_state holds it.
func (s State) String() string {
	if s < None || s > Blocked {
		return ""
	}
	return stateNames[s]
}

// ParseState is the inverse of String. Any other text is None.
func ParseState(name string) State {
	for state, known := range stateNames {
		if name == known {
			return State(state)
		}
	}
	return None
}

// Active reports whether the agent is in the middle of a turn.
func (s State) Active() bool { return s >= Working }

// Tabs returns the state of each window's most urgent pane, by window id.
func Tabs(panes []Pane) map[string]State {
	tabs := map[string]State{}
	for _, pane := range panes {
		tabs[pane.WindowID] = max(tabs[pane.WindowID], pane.State())
	}
	return tabs
}
