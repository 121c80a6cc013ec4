package heartbeat

import (
	"context"
	"errors"

	"tmux-agent-state/core/config"
	"tmux-agent-state/core/wake"
	"tmux-agent-state/tmux"
)

// Load does the part of agents.conf that tmux cannot do itself, and looks for agents that are running already.
func Load(server tmux.Server, agents Agents) error {
	ctx, cancel := context.WithTimeout(context.Background(), tmuxDeadline)
	defer cancel()
	var titles []string
	for _, agent := range agents(config.Default()) {
		titles = append(titles, agent.Titles...)
	}
	return errors.Join(server.WatchTitles(ctx, titles), server.WrapTabs(ctx), wake.Call(server, wake.Sweep))
}

// Wrap puts the marks back on a status line that a theme has rewritten.
func Wrap(server tmux.Server) error {
	ctx, cancel := context.WithTimeout(context.Background(), tmuxDeadline)
	defer cancel()
	return server.WrapTabs(ctx)
}
