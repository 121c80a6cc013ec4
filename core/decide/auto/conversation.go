package auto

import (
	"cmp"
	"hash/crc32"
	"strings"
	"time"
	"unicode"

	"tmux-agent-state/core"
)

const (
	// titleSettles is how long after a turn the agent may still be naming its conversation.
	titleSettles = 3 * time.Second
	// idSettles is how long an agent's hook and its file may disagree on the conversation.
	idSettles = time.Second
)

// inForce reports whether auto-continue is on, for the process that is now in the pane.
func inForce(pane core.Pane, now core.UnixMicro) bool {
	order := pane.AutoOrder
	if !pane.Auto || order.At == 0 || pane.Remote() || pane.Owner != order.Owner {
		return false
	}
	return order.Until == 0 || now < order.Until
}

// StillHolds reports whether a plan that was made for a pane may be carried out on the pane as it is now.
func StillHolds(planned, pane core.Pane, now core.UnixMicro) bool {
	sameTurn := pane.State() == core.Idle && pane.Changed == planned.Changed && pane.Asks == planned.Asks
	sameOrder := pane.AutoOrder.At == planned.AutoOrder.At && inForce(pane, now) && !strayed(pane)
	return sameTurn && sameOrder && titleWords(pane.Title) == titleWords(planned.Title)
}

// strayed reports whether the pane has another conversation than the one that auto-continue belongs to.
func strayed(pane core.Pane) bool {
	return pane.AutoOrder.Conversation != "" && pane.AutoOrder.Conversation != pane.Conversation.ID
}

// leave types nothing, and ends auto-continue once the other conversation has lasted.
func leave(pane core.Pane, now core.UnixMicro) Plan {
	state := pane.AutoState
	state.Strayed = cmp.Or(state.Strayed, now)
	if !state.Strayed.Within(idSettles, now) {
		return Plan{}
	}
	state.Due, state.Hold = 0, core.HoldElsewhere
	return Plan{Order: pane.AutoOrder, State: state, Wake: later(state.Strayed, idSettles)}
}

// Some agents tell of another conversation only at its first prompt, which must not be ours. Their title changes at
// once. So a title that changes between two turns, and not to the conversation's own name, holds auto-continue.

// noteTitle remembers the title with which the last turn ended.
func noteTitle(pane core.Pane, state core.AutoState, now core.UnixMicro) core.AutoState {
	if pane.State() == core.Idle && (state.Titled != pane.Changed || titleMayChange(pane, now)) {
		state.Title, state.Titled = titleSum(pane), pane.Changed
	}
	return state
}

func titleMayChange(pane core.Pane, now core.UnixMicro) bool {
	return pane.Changed > pane.AutoOrder.At && pane.Changed.Within(titleSettles, now)
}

// mayHaveLeft reports whether the title hints at another conversation than that of the last turn.
func mayHaveLeft(pane core.Pane, state core.AutoState) bool {
	const surelyShown = 20 // a title cuts a long name short
	name := []rune(titleWords(pane.Conversation.Title))
	name = name[:min(len(name), surelyShown)]
	named := len(name) > 0 && strings.Contains(titleWords(pane.Title), string(name))
	return titleSum(pane) != state.Title && !named
}

func titleSum(pane core.Pane) uint32 { return crc32.ChecksumIEEE([]byte(titleWords(pane.Title))) }

// titleWords leaves out a title's spinners and other signs.
func titleWords(title string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return r
		}
		return -1
	}, title)
}
