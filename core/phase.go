package core

// Phase is where an agent stands. What a person sees of it, its State, its Outcome and its Mark, follows from the phase.
type Phase string

// The phases. core/decide/state/step.go has the table of what leads from one to another.
const (
	PhaseAbsent Phase = ""
	// An agent may be busy, or ask whether to trust a folder, before its first prompt. Neither is a turn.
	PhaseStarting    Phase = "starting"
	PhaseStartDialog Phase = "start-dialog"

	PhaseIdle    Phase = "idle"
	PhaseWorking Phase = "working"
	PhaseDialog  Phase = "dialog"
	// PhaseAsked is a turn that has ended in a question, for a person who has set question_is_blocked.
	PhaseAsked Phase = "asked"
	// PhaseVisited is a dialog that the person has looked at, of a tool that cannot tell when it closes.
	PhaseVisited Phase = "visited"

	PhaseSuspended Phase = "suspended"
	// PhaseCrashed is what is left of an agent that died in the middle of a turn, while nobody watched.
	PhaseCrashed Phase = "crashed"
)

// State returns the state that shows a phase.
func (p Phase) State() State {
	switch p {
	case PhaseIdle, PhaseVisited:
		return Idle
	case PhaseStarting, PhaseWorking:
		return Working
	case PhaseStartDialog, PhaseDialog, PhaseAsked:
		return Blocked
	}
	return None
}

// InTurn reports whether the agent is in the middle of a turn.
func (p Phase) InTurn() bool { return p == PhaseWorking || p == PhaseDialog }

// TakesPrompt reports whether the agent is between turns. Only then may a prompt be typed.
func (p Phase) TakesPrompt() bool { return p.State() == Idle || p == PhaseAsked }

// HasDialog reports whether the agent waits for an option to be chosen.
func (p Phase) HasDialog() bool { return p == PhaseDialog || p == PhaseStartDialog }

// PhaseOf returns the usual phase behind a state, for an agent of which nothing else is known.
func PhaseOf(state State) Phase {
	return map[State]Phase{Idle: PhaseIdle, Working: PhaseWorking, Blocked: PhaseDialog}[state]
}

// State returns what the agent is doing.
func (r Record) State() State { return r.Phase.State() }

// Crashed reports whether the record is all that is left of an agent that died in mid-turn.
func (r Record) Crashed() bool { return r.Phase == PhaseCrashed }

// Failure reports whether the mark of a failure shows: until the next turn, or until the person dismisses it.
func (r Record) Failure() bool {
	return r.Outcome.IsFailure() && !r.Dismissed && (r.Phase == PhaseIdle || r.Crashed())
}
