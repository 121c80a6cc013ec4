// Package jump takes the person to an agent.
package jump

import (
	"context"
	"errors"
	"slices"

	"tmux-agent-state/cmd/agent-state/internal/roster"
	"tmux-agent-state/core"
)

// ErrNobodyWaits means that Next had nowhere to go.
var ErrNobodyWaits = errors.New("no other agent is waiting")

// ErrNoClient means that the pane was selected, but that nobody can see it yet.
var ErrNoClient = errors.New("no client is attached")

// ClientCommand returns the command that shows a target after ErrNoClient.
func ClientCommand(target core.Pane) string {
	if target.Outside() { // its new window is the current one
		return "tmux attach"
	}
	return "tmux attach -t " + target.ID
}

// Next goes to the next agent that waits, or with none back to where the person was.
func Next(ctx context.Context, agents roster.Roster, client Client) (core.Pane, error) {
	last := parseTour(client.tour)
	if target, ok := last.from(client.Pane, client.Session).next(waiting(agents)); ok {
		return target, To(ctx, agents, client, target)
	}
	home, exists := agents.Pane(last.Home)
	if !exists || home.ID == client.Pane && last.HomeSession == client.Session {
		return core.Pane{}, ErrNobodyWaits
	}
	client.tour = ""
	return home, show(ctx, agents.Server, client, home, last.HomeSession)
}

// To goes to one agent, and into its buffer if it runs in Neovim.
func To(ctx context.Context, agents roster.Roster, client Client, target core.Pane) error {
	if target.Outside() {
		var err error
		target, err = attach(ctx, agents, client, target)
		if err != nil {
			return err
		}
	}
	client = client.showing(target)
	client.tour = parseTour(client.tour).from(client.Pane, client.Session).to(target, waiting(agents)).note()
	if err := show(ctx, agents.Server, client, target, ""); err != nil {
		return err
	}
	defer uncover(ctx, agents.Server, client, target) // last, because we may be running in that popup
	if err := enterBuffer(ctx, target); err != nil || client.Name != "" {
		return err
	}
	return ErrNoClient
}

func waiting(agents roster.Roster) []core.Pane {
	return slices.DeleteFunc(slices.Clone(agents.Agents), func(pane core.Pane) bool { return !pane.Mark().Waits() || pane.Hidden })
}
