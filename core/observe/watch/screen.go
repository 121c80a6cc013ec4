package watch

import (
	"context"
	"time"

	"tmux-agent-state/core"
)

// screen is the last capture of a pane, and what tells whether it is still good.
type screen struct {
	core.Screen
	// wanted means that the last look needed the screen, which was at asked.
	wanted bool
	asked  core.UnixMicro
	tty    string
	// title is the pane's, as the heartbeat last read it.
	title string
	// writers are the agent and its descendants, as listed. A launcher starts the one that draws
	// a little later, so the list is made again after a time that doubles.
	writers   []int
	listed    core.UnixMicro
	listKeeps time.Duration
	checked   core.UnixMicro
	output    uint64
	// leastOutput is how many bytes the writers must have written before their silence means anything.
	leastOutput uint64
	// settled means that output stood still before the capture: tmux takes in what is written a moment later.
	settled bool
}

// screen returns a pane's screen. When that takes a run of tmux, the other screens that have changed come with it.
func (s *Set) screen(ctx context.Context, pane core.Pane, now core.UnixMicro) core.Screen {
	own := &s.watchers[pane.ID].screen
	own.asked = now
	if !own.listed.Within(own.listKeeps, now) {
		own.tty, own.writers = pane.TTY, nil
		own.listed, own.listKeeps = now, min(max(2*own.listKeeps, 250*time.Millisecond), time.Minute)
		for _, member := range s.machine.Family(s.watchers[pane.ID].process.PID) {
			own.writers = append(own.writers, member.PID)
		}
	}
	if !own.stale(s.machine, now) {
		return own.Screen
	}
	stale := []string{pane.ID}
	for id, other := range s.watchers {
		if id != pane.ID && other.screen.wanted && other.screen.stale(s.machine, now) {
			stale = append(stale, id)
		}
	}
	screens := s.machine.Screens(ctx, stale...)
	for _, id := range stale {
		if captured, ok := screens[id]; ok {
			s.watchers[id].screen.Screen = captured
		} else {
			s.watchers[id].screen.settled = false
		}
	}
	return own.Screen
}

// Screens captures panes afresh, and returns by id those that could be read.
func (s *Set) Screens(ctx context.Context, ids []string) map[string]core.Screen {
	if len(ids) == 0 {
		return nil
	}
	return s.machine.Screens(ctx, ids...)
}

// noteTitle makes the capture stale if the title has changed, however fresh it is. A title is announced only once.
func (c *screen) noteTitle(title string) {
	if title != c.title {
		c.title, c.checked, c.settled = title, 0, false
	}
}

// stale reports whether the screen must be captured again, and assumes that it will be.
func (c *screen) stale(machine Machine, now core.UnixMicro) bool {
	if c.checked.Within(cacheFor, now) {
		return false
	}
	output, known := machine.Output(c.writers, c.tty, c.leastOutput)
	still := known && output == c.output
	stale := !still || !c.settled
	c.checked, c.output, c.settled = now, output, still
	return stale
}
