package tmux

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"tmux-agent-state/core"
	"tmux-agent-state/core/proc"
)

// popupOf returns the process that a popup runs, if the client is that or runs below it, or else 0.
// tmux has no format for this, but of the server's children only panes and popups have a terminal.
func popupOf(client, server int, panes []int) int {
	for _, process := range proc.Ancestors(client) {
		if process.Parent == server && process.Terminal && !slices.Contains(panes, process.PID) {
			return process.PID
		}
	}
	return 0
}

// seatBelow returns the seat that a popup most likely covers: of those in the session
// that the popup's TMUX names, or else of all, the one that was used last.
func seatBelow(popup int, seats []Seat) *Seat {
	variable := proc.Env(popup)("TMUX")
	session := "$" + variable[strings.LastIndex(variable, ",")+1:]
	seats = slices.DeleteFunc(slices.Clone(seats), func(s Seat) bool { return s.popup != 0 })
	if there := slices.DeleteFunc(slices.Clone(seats), func(s Seat) bool { return s.Session != session }); len(there) > 0 {
		seats = there
	}
	if len(seats) == 0 {
		return nil
	}
	below := slices.MaxFunc(seats, func(a, b Seat) int { return cmp.Compare(a.used, b.used) })
	below.covered = true
	return &below
}

// For returns the seat in which to show a pane. A client in a popup shows only
// what its session alone has: the rest is for the client below, lest that be drawn inside itself.
func (s Seat) For(pane core.Pane) Seat {
	if s.below == nil || slices.Contains(s.panes, pane.ID) && !slices.Contains(s.below.panes, pane.ID) {
		return s
	}
	return *s.below
}

// Uncover closes the popup from which For has led to this seat, if it has. That may end the caller too.
func (s Server) Uncover(ctx context.Context, seat Seat) {
	if seat.covered {
		_ = s.do(ctx, Command{"display-popup", "-C", "-c", seat.Client}) // the client may have left
	}
}
