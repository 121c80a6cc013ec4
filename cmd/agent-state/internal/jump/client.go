package jump

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	"tmux-agent-state/core"
	"tmux-agent-state/core/act/display"

	"tmux-agent-state/tmux"
)

// Client is the tmux client of the person who called us. With none attached, its Name is empty.
type Client struct {
	tmux.Client
	// tour is what show last left for this client.
	tour  string
	panes []string // of its session

	// popup is the process of the popup that the client runs in, if any, and below is the client that is covered by it.
	popup   int
	below   *Client
	covered bool
	// modal is the pane of the popup in the client's window, in a tmux whose popups are panes.
	modal paneRow
}

type callerRow struct {
	Client string `tmux:"client_name"`
}

type paneRow struct {
	Session string `tmux:"session_id"`
	ID      string `tmux:"pane_id"`
	PID     int    `tmux:"pane_pid"`
	Window  string `tmux:"window_id"`
	Last    bool   `tmux:"pane_last"`
	Modal   bool   `tmux:"pane_modal_flag"`
}

// FindClient returns the client that was used last: of our pane's session, or of any if we run in no pane.
func FindClient(ctx context.Context, server tmux.Server) (Client, error) {
	return findClient(ctx, server, "")
}

// findClient returns the client with a name, if one is given and it is attached.
func findClient(ctx context.Context, server tmux.Server, name string) (Client, error) {
	printed, err := server.Query(ctx, tmux.Print[callerRow](), tmux.Command{"list-panes", "-a", "-F", tmux.Format[paneRow]()}, tmux.ListClients())
	var panePIDs []int
	panes := map[string][]string{}
	rows := tmux.Rows[paneRow](printed)
	for _, pane := range rows {
		if !pane.Modal {
			panes[pane.Session], panePIDs = append(panes[pane.Session], pane.ID), append(panePIDs, pane.PID)
		}
	}
	var ours Client
	var clients []Client
	for _, row := range tmux.Rows[tmux.Client](printed) {
		if row.HasPerson() {
			client := Client{Client: row, panes: panes[row.Session], popup: popupOf(row.PID, server.PID, panePIDs)}
			client.lookPastModal(rows)
			clients = append(clients, client)
			if ours.Name == "" || client.Name == cmp.Or(name, tmux.Row[callerRow](printed).Client) {
				ours = client
			}
		}
	}
	if ours.popup != 0 {
		ours.below = clientBelow(ours.popup, clients)
	}
	for client := &ours; client != nil && client.Name != "" && err == nil; client = client.below {
		printed, err = server.Option(ctx, display.TourOption+client.Name)
		if pid, tour, _ := strings.Cut(printed, " "); pid == strconv.Itoa(client.PID) { // not an earlier client on the same terminal
			client.tour = tour
		}
	}
	return ours, err
}

// show brings a pane before a client, and keeps its tour. A linked window is shown in the session
// preferred, if any, or else in the one that the client is in. With no client, the pane is selected for the next to attach.
func show(ctx context.Context, server tmux.Server, client Client, pane core.Pane, preferred string) error {
	if client.Name == "" {
		return server.Exec(ctx, tmux.Command{"select-window", "-t", pane.ID}, tmux.Command{"select-pane", "-t", pane.ID})
	}
	var err error
	for _, session := range slices.Compact([]string{cmp.Or(preferred, client.Session), client.Session, ""}) {
		target := pane.ID
		if session != "" {
			target = session + ":" + pane.WindowID + "." + pane.ID
		}
		_, err = server.Run(ctx, tmux.Command{"switch-client", "-c", client.Name, "-t", target},
			tmux.Command{"set-option", "-g", display.TourOption + client.Name, strconv.Itoa(client.PID) + " " + client.tour})
		if err == nil {
			break
		}
	}
	return err
}
