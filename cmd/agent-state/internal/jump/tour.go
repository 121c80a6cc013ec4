package jump

import (
	"encoding/json"
	"fmt"
	"slices"

	"tmux-agent-state/core"
)

// tour is one client's way from its own work through the agents that wait.
type tour struct {
	// Home and HomeSession are where the person was before the first jump.
	Home, HomeSession string
	// At is where the last jump led.
	At string
	// Visited are the waits that were jumped to, the latest last.
	Visited []string
}

func parseTour(note string) tour {
	var t tour
	_ = json.Unmarshal([]byte(note), &t)
	return t
}

func (t tour) note() string {
	text, _ := json.Marshal(t)
	return string(text)
}

// waitOf tells a pane's present wait from its earlier ones.
func waitOf(pane core.Pane) string { return fmt.Sprintf("%s@%d", pane.ID, pane.Changed) }

// from returns the tour that goes on from a pane: a new one, unless the last jump led there.
func (t tour) from(pane, session string) tour {
	if pane == t.At {
		return t
	}
	return tour{Home: pane, HomeSession: session, At: pane}
}

// next returns the first other agent that waits and has not been visited, or else the one that was visited longest ago.
func (t tour) next(waiting []core.Pane) (core.Pane, bool) {
	others := slices.DeleteFunc(slices.Clone(waiting), func(pane core.Pane) bool { return pane.ID == t.At })
	if len(others) == 0 {
		return core.Pane{}, false
	}
	return slices.MinFunc(others, func(a, b core.Pane) int {
		return slices.Index(t.Visited, waitOf(a)) - slices.Index(t.Visited, waitOf(b))
	}), true
}

// to returns the tour after a jump. It forgets the waits that have ended.
func (t tour) to(target core.Pane, waiting []core.Pane) tour {
	visited := slices.DeleteFunc(slices.Clone(t.Visited), func(wait string) bool {
		return wait == waitOf(target) || !slices.ContainsFunc(waiting, func(pane core.Pane) bool { return waitOf(pane) == wait })
	})
	left := slices.IndexFunc(waiting, func(pane core.Pane) bool { return pane.ID == t.At })
	if left >= 0 && !slices.Contains(visited, waitOf(waiting[left])) { // the tour began at it
		visited = append(visited, waitOf(waiting[left]))
	}
	t.At, t.Visited = target.ID, append(visited, waitOf(target))
	return t
}
