// Package jump takes the person to an agent.
package jump

import (
	"context"
	"errors"
	"slices"

	"tmux-agent-state/cmd/agent-state/internal/roster"
	"tmux-agent-state/core"
	"tmux-agent-state/tmux"
)

// ErrNobodyWaits means that Next had nowhere to go.
var ErrNobodyWaits = errors.New("no other agent is waiting")

// ErrNoClient means that the pane was selected, but that nobody can see it yet.
var ErrNoClient = errors.New("no client is attached")

// Next goes to the next agent that waits, or with none back to where the person was.
func Next(ctx context.Context, agents roster.Roster, seat tmux.Seat) (core.Pane, error) {
	last := parseTour(seat.Note)
	if target, ok := last.from(seat.Pane, seat.Session).next(waiting(agents)); ok {
		return target, To(ctx, agents, seat, target)
	}
	home, exists := agents.Pane(last.Home)
	if !exists || home.ID == seat.Pane && last.HomeSession == seat.Session {
		return core.Pane{}, ErrNobodyWaits
	}
	seat.Note = ""
	return home, agents.Server.Show(ctx, seat, home, last.HomeSession)
}

// To goes to one agent, and into its buffer if it runs in Neovim.
func To(ctx context.Context, agents roster.Roster, seat tmux.Seat, target core.Pane) error {
	seat = seat.For(target)
	seat.Note = parseTour(seat.Note).from(seat.Pane, seat.Session).to(target, waiting(agents)).note()
	if err := agents.Server.Show(ctx, seat, target, ""); err != nil {
		return err
	}
	defer agents.Server.Uncover(ctx, seat) // last, because we may be running in that popup
	if err := enterBuffer(ctx, target); err != nil || seat.Client != "" {
		return err
	}
	return ErrNoClient
}

func waiting(agents roster.Roster) []core.Pane {
	return slices.DeleteFunc(slices.Clone(agents.Agents), func(pane core.Pane) bool { return !pane.Status().Waits() })
}
