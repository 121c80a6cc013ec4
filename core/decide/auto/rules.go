// Package auto decides how to keep an idle agent going. It is pure: core/act/autoprompt carries out what it decides.
package auto

import (
	"time"

	"tmux-agent-state/core"
	"tmux-agent-state/core/plumbing/config"
)

const (
	// afterReset allows for a provider's clock that is behind ours.
	afterReset = 15 * time.Second
	// An agent that is too full is compacted once it has been idle for compactAfter, at most once in compactGap.
	compactAfter = time.Minute
	compactGap   = 10 * time.Minute
	// afterCompaction lets the agent draw its box again. One that showed no turn for it gets compactAfter to finish.
	afterCompaction = 2 * time.Second
	retryWithin     = time.Minute
	longestBackoff  = 4 * time.Hour
)

// Action is what to type.
type Action int

// The actions.
const (
	Nothing Action = iota
	Compact
	Continue
)

// Situation is what Decide needs, beside the settings and the time.
type Situation struct {
	// Pane has its Usage read afresh.
	Pane core.Pane
	// LastKey is the latest key of the clients whose keys go to the pane, or zero if there are none.
	LastKey core.UnixMicro
	// Unsure means that the pane's record may be about to change, or that we are still typing there.
	Unsure bool
}

// Plan is what to do for one pane.
type Plan struct {
	// Order is zero if auto-continue has ended.
	Order core.AutoOrder
	// State must be stored before the Action, so that nothing is typed twice.
	State  core.AutoState
	Action Action
	// Wake is when to decide again, or zero.
	Wake core.UnixMicro
}

// Decide is all the rules of auto-continue.
func Decide(situation Situation, settings config.Auto, now core.UnixMicro) Plan {
	pane := situation.Pane
	if !inForce(pane, now) {
		return Plan{}
	}
	if strayed(pane) {
		return leave(pane, now)
	}
	plan := next(situation, settings, now)
	plan.State.Strayed = 0
	plan.Order = pane.AutoOrder
	plan.Order.Conversation = pane.Conversation.ID
	plan.Wake = earlier(plan.Wake, plan.Order.Until)
	if titleMayChange(pane, now) {
		plan.Wake = earlier(plan.Wake, later(now, time.Second))
	}
	return plan
}

// next is Decide for an order that is in force.
func next(situation Situation, settings config.Auto, now core.UnixMicro) Plan {
	pane := situation.Pane
	state := noteTitle(pane, observe(pane, situation.LastKey, now), now)
	state.Due, state.Hold = 0, hold(pane, state, settings)
	if state.Hold != "" {
		state.Refusal = ""
		return Plan{State: state}
	}
	state.Due = due(pane, state, settings.After.Length())
	plan := Plan{State: state, Wake: state.Due}
	usage := pane.Usage
	full := settings.CompactAbove == 0 || usage.Window > 0 && usage.Used*100 > usage.Window*int64(settings.CompactAbove)
	compacts := full && (state.Compacted == 0 || pane.Turn > state.CompactTurn) && pane.Outcome != core.Limited
	if compacts && pane.Outcome.IsFinish() {
		plan.Wake = min(plan.Wake, max(later(max(state.Since, state.Key, state.Typed), compactAfter), later(state.Compacted, compactGap)))
	}
	switch {
	case now < plan.Wake:
		return plan
	case situation.Unsure:
		return Plan{State: state, Wake: later(now, time.Second)}
	case compacts:
		plan.Action, state = Compact, afterCompact(pane, state, now)
	default:
		plan.Action, state = Continue, afterContinue(pane, state, settings.MaxTurns)
	}
	state.Turn, state.Typed = pane.Turn+1, now
	return Plan{State: state, Action: plan.Action}
}

func afterCompact(pane core.Pane, state core.AutoState, now core.UnixMicro) core.AutoState {
	state.Compacted, state.CompactTurn = now, pane.Turn+1
	state.GoOn = now >= state.Due
	state.Last = false
	return state
}

func afterContinue(pane core.Pane, state core.AutoState, maxTurns int) core.AutoState {
	state.Turns++
	state.Last = state.Turns >= maxTurns
	state.GoOn = false
	if pane.Outcome.IsFailure() {
		state.Failures++
	} else {
		state.Failures = 0
	}
	return state
}

// observe brings the state up to date with the person's keys and the agent's turns.
func observe(pane core.Pane, lastKey, now core.UnixMicro) core.AutoState {
	state := pane.AutoState
	if state.Since == 0 {
		state = core.AutoState{Since: now}
	}
	if lastKey == 0 && state.InFront { // leaving the pane took a key too
		state.Key = now
	}
	state.Key, state.InFront = max(state.Key, lastKey), lastKey != 0
	keyed := later(state.Key, time.Second) > state.Typed // tmux knows a key's time only to the second
	state.GoOn = state.GoOn && !keyed && pane.Turn <= state.CompactTurn
	// A turn that begins with no key is the agent's own, as when a background task ends. It is no word from the person.
	if pane.Turn > state.Turn && keyed {
		state.Turns, state.Failures, state.Last = 0, 0, false
	}
	if state.Compacted == 0 || pane.Turn != state.CompactTurn { // a compaction does not restart the countdown
		state.Since = max(state.Since, pane.Changed)
	}
	return state
}

func hold(pane core.Pane, state core.AutoState, settings config.Auto) core.AutoHold {
	switch {
	case pane.State() == core.Blocked:
		return core.HoldAsks
	case pane.State() != core.Idle:
		return core.HoldBusy
	case pane.Turn == 0 && pane.Conversation.Task() == "":
		return core.HoldNew
	case mayHaveLeft(pane, state):
		return core.HoldElsewhere
	case pane.AutoAsked():
		return core.HoldQuestion
	case pane.Outcome == core.Interrupted:
		return core.HoldInterrupted
	case pane.Resumes:
		return core.HoldResumes
	case state.Turns >= settings.MaxTurns:
		return core.HoldStopped
	}
	return ""
}

// due returns when the next prompt is to be typed.
func due(pane core.Pane, state core.AutoState, after time.Duration) core.UnixMicro {
	at, reset := later(state.Since, after), core.At(time.Unix(pane.ResetsAt, 0))
	switch {
	case pane.Outcome == core.Limited && pane.ResetsAt != 0 && (reset > pane.Changed || state.Failures == 0):
		at = later(max(reset, pane.Changed), afterReset)
	case pane.Outcome.IsFailure():
		at = later(max(state.Since, pane.Changed), max(after, min(min(after, longestBackoff)<<min(state.Failures+1, 16), longestBackoff)))
	case state.GoOn && pane.Changed > state.Compacted:
		at = later(pane.Changed, afterCompaction)
	case state.GoOn:
		at = later(state.Compacted, compactAfter)
	}
	if !state.GoOn || state.Refusal != "" {
		at = max(at, later(state.Typed, min(after, retryWithin)))
	}
	return max(at, later(state.Key, after))
}

func later(at core.UnixMicro, by time.Duration) core.UnixMicro { return core.At(at.Time().Add(by)) }

// earlier returns the earlier of two times, of which zero is never.
func earlier(a, b core.UnixMicro) core.UnixMicro {
	if a == 0 || b == 0 {
		return max(a, b)
	}
	return min(a, b)
}

// Settle corrects a state once its Action is over. before is the state as it was before that Action, and turn the one that it began.
func Settle(state, before core.AutoState, turn int, refusal error) core.AutoState {
	switch {
	case refusal != nil:
		before.Key, before.InFront, before.Typed, before.Refusal = state.Key, state.InFront, state.Typed, refusal.Error()
		return before
	case turn == 0: // what we typed began no turn, so the next turn is the person's or the agent's own
		state.Turn, state.CompactTurn = before.Turn, min(state.CompactTurn, state.Turn-1)
		if state.Turns != before.Turns { // else the prompt would be due again at once
			state.Since = state.Typed
		}
	}
	state.Refusal = ""
	return state
}
