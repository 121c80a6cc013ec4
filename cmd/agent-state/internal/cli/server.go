package cli

import (
	"context"
	"time"

	"tmux-agent-state/cmd/agent-state/internal/roster"
)

// patience is how long a command waits for a server that hangs.
const patience = 15 * time.Second

// withRoster runs a command's work on the agents of the person's server, and gives up on a server that hangs.
func (c *commands) withRoster(work func(context.Context, roster.Roster) error) error {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	agents, err := roster.Read(ctx, c.App)
	if err != nil {
		return err
	}
	return work(ctx, agents)
}

// readRoster is for work that has no deadline, or one of its own.
func (c *commands) readRoster() (roster.Roster, error) {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	return roster.Read(ctx, c.App)
}
