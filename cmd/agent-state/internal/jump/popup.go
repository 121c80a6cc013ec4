package jump

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"tmux-agent-state/core"
	"tmux-agent-state/core/observe/proc"

	"tmux-agent-state/tmux"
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

// clientBelow returns the client that a popup most likely covers: of those in the session
// that the popup's TMUX names, or else of all, the one that was used last.
func clientBelow(popup int, clients []Client) *Client {
	variable := proc.Env(popup)("TMUX")
	session := "$" + variable[strings.LastIndex(variable, ",")+1:]
	clients = slices.DeleteFunc(slices.Clone(clients), func(s Client) bool { return s.popup != 0 })
	if there := slices.DeleteFunc(slices.Clone(clients), func(s Client) bool { return s.Session != session }); len(there) > 0 {
		clients = there
	}
	if len(clients) == 0 {
		return nil
	}
	below := slices.MaxFunc(clients, func(a, b Client) int { return cmp.Compare(a.LastKey, b.LastKey) })
	below.covered = true
	return &below
}

// showing returns the client in which to show a pane. A client in a popup shows only
// what its session alone has: the rest is for the client below, lest that be drawn inside itself.
func (s Client) showing(pane core.Pane) Client {
	if s.below == nil || slices.Contains(s.panes, pane.ID) && !slices.Contains(s.below.panes, pane.ID) {
		return s
	}
	return *s.below
}

// uncover closes the popup from which showing has led to this client, if it has. That may end the caller too.
func uncover(ctx context.Context, server tmux.Server, client Client) {
	if client.covered {
		_ = server.Exec(ctx, tmux.Command{"display-popup", "-C", "-c", client.Name}) // the client may have left
	}
}
