package store

import (
	"maps"

	"tmux-agent-state/core"
	"tmux-agent-state/tmux"
)

// heldNumbersOption keeps the agents' numbers. It is global, because some agents have no pane.
const heldNumbersOption = "@agent_held_numbers"

// Numbers returns the agents' numbers as they are stored.
func (g Globals) Numbers() core.Numbers { return core.Unpack[core.Numbers](g.HeldNumbers) }

// Renumber gives a number to each of a server's agents, and returns the lines that store them. Only the heartbeat may.
func (g Globals) Renumber(panes []core.Pane) (core.Numbers, [][]tmux.Command) {
	held := g.Numbers()
	numbers := held.Renew(panes)
	if maps.Equal(numbers, held) {
		return numbers, nil
	}
	return numbers, [][]tmux.Command{{tmux.SetGlobal(heldNumbersOption, core.Pack(numbers))}}
}
