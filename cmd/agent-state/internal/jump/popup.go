package jump

import (
	"cmp"
	"context"
	"os"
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

// lookPastModal notes a popup that is a pane of the client's window, and takes the client to be in the pane beneath it.
func (s *Client) lookPastModal(panes []paneRow) {
	for _, pane := range panes {
		if pane.Modal && pane.Window == s.Window {
			s.modal = pane
		}
	}
	for _, pane := range panes {
		if pane.Last && pane.Window == s.modal.Window {
			s.Pane = pane.ID
		}
	}
}

// clientBelow returns the client that a popup most likely covers: of those that show its pane, or of those in the
// session that the popup's TMUX names, or else of all, the one that was used last.
func clientBelow(popup int, clients []Client) *Client {
	variable := proc.Env(popup)("TMUX")
	session := "$" + variable[strings.LastIndex(variable, ",")+1:]
	clients = slices.DeleteFunc(slices.Clone(clients), func(s Client) bool { return s.popup != 0 })
	for _, elsewhere := range []func(Client) bool{
		func(s Client) bool { return s.modal.PID != popup },
		func(s Client) bool { return s.Session != session },
	} {
		if there := slices.DeleteFunc(slices.Clone(clients), elsewhere); len(there) > 0 {
			clients = there
		}
	}
	if len(clients) == 0 {
		return nil
	}
	below := slices.MaxFunc(clients, func(a, b Client) int { return cmp.Compare(a.LastKey, b.LastKey) })
	below.covered = true
	if below.modal.PID != popup { // another popup, which must stay
		below.modal = paneRow{}
	}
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
// A popup that is a pane lets no other in its window be selected, so the target is selected once it has gone.
func uncover(ctx context.Context, server tmux.Server, client Client, target core.Pane) {
	var commands []tmux.Command
	switch {
	case client.modal.ID != "" && (client.covered || client.modal.Window == target.WindowID && client.modal.isOurs()):
		commands = []tmux.Command{{"kill-pane", "-t", client.modal.ID}, {"select-pane", "-t", target.ID}}
	case client.covered:
		commands = []tmux.Command{{"display-popup", "-C", "-c", client.Name}}
	default:
		return
	}
	_ = server.Exec(ctx, commands...) // the client may have left
}

// isOurs reports whether the pane was opened only to run this program, as for the board.
func (p paneRow) isOurs() bool { return p.PID == os.Getpid() }
