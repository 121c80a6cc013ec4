package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"tmux-agent-state/cmd/agent-state/internal/roster"
	"tmux-agent-state/core"
	"tmux-agent-state/tmux"
)

// withRoster runs a command's work on the agents of the person's server, and gives up on a server that hangs.
func withRoster(work func(context.Context, roster.Roster) error) error {
	ctx, cancel := context.WithTimeout(context.Background(), 15*time.Second)
	defer cancel()
	server, _ := tmux.Current()
	agents, err := roster.Read(ctx, server)
	if err != nil {
		return err
	}
	return work(ctx, agents)
}

// Only a server that hangs takes so long.
const alertsDeadline = 5 * time.Second

// reachAlerts returns the server in $TMUX, or else the default one, with its socket and pid filled in.
func reachAlerts() (tmux.Server, tmux.AlertState, error) {
	ctx, cancel := context.WithTimeout(context.Background(), alertsDeadline)
	defer cancel()
	server, _ := tmux.Current()
	state, err := server.ReadAlerts(ctx)
	if err != nil {
		return server, state, fmt.Errorf("%w; run this inside tmux", err)
	}
	if server.PID = state.Server.PID; server.Socket == "" {
		server.Socket = state.Server.Socket
	}
	return server, state, nil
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
	ctx, cancel := context.WithTimeout(context.Background(), alertsDeadline)
	defer cancel()
	server, _ := tmux.Current()
	snapshot, _ := server.Read(ctx, "") // the command's own call says what is wrong with the server
	pane, err := roster.Roster{Agents: core.Ranked(snapshot.Panes)}.Find(target)
	if errors.Is(err, roster.ErrUnknown) {
		return target, nil
	}
	return pane.ID, err
}
