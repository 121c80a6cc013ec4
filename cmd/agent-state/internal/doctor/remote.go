package doctor

import (
	"context"
	"slices"

	"tmux-agent-state/core/keep/store"
	"tmux-agent-state/core/plumbing/config"
	"tmux-agent-state/tmux"
)

// checkRemote says what is known of each remote agent, and whether this server's own agents reach a tmux around it.
func (r *Report) checkRemote(settings config.Config) {
	ctx, cancel := context.WithTimeout(context.Background(), tmux.Deadline)
	defer cancel()
	server, _ := store.Current()
	snapshot, _ := store.Read(ctx, server, "") // checkTmux reports a server that does not answer
	for _, pane := range snapshot.Panes {
		if pane.Remote() && !pane.Crashed() {
			r.ok("remote", pane.ID+": "+describeRemote(pane))
		}
	}
	switch nested := slices.ContainsFunc(snapshot.Clients, tmux.Client.InTmux); {
	case !settings.Remote:
		r.ok("remote", "off, so nothing behind ssh or in a container is looked at")
	case nested && settings.Relay:
		r.ok("relay", "this server's agents are passed on to the tmux around it")
	case nested:
		r.ok("relay", "off, so the tmux around this one shows none of its agents; agent-state install --relay turns it on")
	case settings.Relay:
		r.ok("relay", "on, but no attached terminal has said that it is a tmux")
	}
}
