// Package state decides what a pane shows. Its functions are pure, and it knows no agent by name.
//
//	sources ─ signals ─▶ arbitrate.go ─ event ─▶ step.go ─ phase ─▶ enter.go ─▶ record
//	hooks ── reports ──▶ owner.go ──▶─┘
//
// owner.go says whose pane it is, arbitrate.go whom to believe and when, step.go which phase follows, and enter.go
// what else then changes in the record.
package state

import "tmux-agent-state/core"

// event is something that has happened to an agent, whoever noticed it.
type event int

const (
	startedUp     event = iota // it is busy, with no prompt behind that
	askedAtStart               // it asks something before its first prompt
	worked                     // a turn has begun, or goes on
	dialogOpened               // it waits for an option to be chosen
	rested                     // it is idle
	restedAsking               // it is idle after a question, which the person wants shown as blocked
	visited                    // the person has looked at what nothing else would clear
	suspended                  // its process was stopped
	continued                  // its process runs again
	diedUnwatched              // it has gone without a word, while nobody looked
	left                       // it has gone in any other way
	dismissed                  // the person has taken the mark of a failure away
)

// step returns the phase that an event leads to. was is the phase in which a suspended agent was stopped.
// It has no clock, and does not ask who noticed the event.
func step(phase, was core.Phase, event event) core.Phase {
	if phase == core.PhaseSuspended && event == continued {
		return was
	}
	row := table[event]
	if next, listed := row.from[phase]; listed {
		return next
	}
	if row.otherwise == stays {
		return phase
	}
	return row.otherwise
}

// stays, in the table, leaves the phase as it is.
const stays core.Phase = "stays"

type phases = map[core.Phase]core.Phase

// table says where each event leads: from the phases that it names, and from any other.
var table = [...]struct {
	from      phases
	otherwise core.Phase
}{
	startedUp: {
		from:      phases{core.PhaseWorking: core.PhaseWorking, core.PhaseDialog: core.PhaseWorking},
		otherwise: core.PhaseStarting,
	},
	askedAtStart: {otherwise: core.PhaseStartDialog},
	worked:       {otherwise: core.PhaseWorking},
	dialogOpened: {otherwise: core.PhaseDialog},
	rested:       {otherwise: core.PhaseIdle},
	restedAsking: {
		from: phases{
			core.PhaseWorking: core.PhaseAsked, core.PhaseDialog: core.PhaseAsked,
			core.PhaseVisited: core.PhaseAsked, core.PhaseAsked: core.PhaseAsked,
		},
		otherwise: core.PhaseIdle,
	},
	visited: {
		from:      phases{core.PhaseDialog: core.PhaseVisited, core.PhaseAsked: core.PhaseIdle},
		otherwise: stays,
	},
	suspended: {
		from:      phases{core.PhaseAbsent: core.PhaseAbsent, core.PhaseCrashed: core.PhaseCrashed},
		otherwise: core.PhaseSuspended,
	},
	continued: {otherwise: stays},
	diedUnwatched: {
		from: phases{
			core.PhaseWorking: core.PhaseCrashed, core.PhaseDialog: core.PhaseCrashed, core.PhaseCrashed: core.PhaseCrashed,
		},
		otherwise: core.PhaseAbsent,
	},
	left:      {otherwise: core.PhaseAbsent},
	dismissed: {from: phases{core.PhaseCrashed: core.PhaseAbsent}, otherwise: stays},
}
