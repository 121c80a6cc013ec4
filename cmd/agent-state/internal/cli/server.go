package cli

import (
	"context"
	"errors"
	"os"
	"time"

	"tmux-agent-state/cmd/agent-state/internal/roster"
	"tmux-agent-state/core"
	"tmux-agent-state/core/keep/store"
	"tmux-agent-state/tmux"
)

// withRoster runs a command's work on the agents of the person's server, and gives up on a server that hangs.
func withRoster(work func(context.Context, roster.Roster) error) error {
	ctx, cancel := context.WithTimeout(context.Background(), 15*time.Second)
	defer cancel()
	server, _ := store.Current()
	agents, err := roster.Read(ctx, server)
	if err != nil {
		return err
	}
	return work(ctx, agents)
}

// readRoster is for work that has no deadline, or one of its own.
func readRoster() (agents roster.Roster, err error) {
	err = withRoster(func(_ context.Context, read roster.Roster) error { agents = read; return nil })
	return agents, err
}

// withAgent is withRoster for the one agent that a target names.
func withAgent(target string, work func(context.Context, roster.Roster, core.Pane) error) error {
	return withRoster(func(ctx context.Context, agents roster.Roster) error {
		pane, err := agents.Find(target)
		if err != nil {
			return err
		}
		return work(ctx, agents, pane)
	})
}

// paneArgument returns the target that an optional PANE names: an agent of the list, or else whatever tmux takes it for.
// Without one it is our own pane.
func paneArgument(args []string) (string, error) {
	target := os.Getenv("TMUX_PANE")
	if len(args) > 0 {
		target = args[0]
	}
	if target == "" {
		return "", errors.New("name a pane, such as %3; `agent-state list` shows those that have an agent")
	}
	ctx, cancel := context.WithTimeout(context.Background(), tmux.Deadline)
	defer cancel()
	server, _ := store.Current()
	snapshot, _ := store.Read(ctx, server, "") // the command's own call says what is wrong with the server
	pane, err := core.Find(core.Ranked(store.Named(snapshot.Panes)), target)
	if errors.Is(err, core.ErrUnknown) {
		return target, nil
	}
	return pane.ID, err
}
