package cli

import (
	"context"
	"errors"
	"time"

	"tmux-agent-state/cmd/agent-state/internal/roster"
	"tmux-agent-state/core"
	"tmux-agent-state/core/keep/store"
	"tmux-agent-state/tmux"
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

// withAgent is withRoster for the one agent that a target names.
func (c *commands) withAgent(target string, work func(context.Context, roster.Roster, core.Pane) error) error {
	return c.withRoster(func(ctx context.Context, agents roster.Roster) error {
		pane, err := agents.Find(target)
		if err != nil {
			return err
		}
		return work(ctx, agents, pane)
	})
}

// paneArgument returns the target that an optional PANE names: an agent of the list, or else whatever tmux takes it for.
// Without one it is our own pane.
func (c *commands) paneArgument(args []string) (string, error) {
	target := c.Pane()
	if len(args) > 0 {
		target = args[0]
	}
	if target == "" {
		return "", errors.New("name a pane, such as %3; `agent-state list` shows those that have an agent")
	}
	ctx, cancel := context.WithTimeout(context.Background(), tmux.Deadline)
	defer cancel()
	snapshot, _ := store.Read(ctx, c.Server, "") // the command's own call says what is wrong with the server
	pane, err := core.Find(core.Ranked(store.Named(snapshot.Panes)), target)
	if errors.Is(err, core.ErrUnknown) {
		return target, nil
	}
	return pane.ID, err
}
