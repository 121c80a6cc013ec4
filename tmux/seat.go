package tmux

import (
	"cmp"
	"context"
	"strings"

	"tmux-agent-state/core"
)

// Seat is the client of the person who called us, and what it shows. With no client attached, Client is empty.
type Seat struct {
	Client  string
	Session string // its id
	Pane    string
	// Note is what Show last left for this client.
	Note string
	// pid tells the client from an earlier one on the same terminal.
	pid string
}

const noteOption = "@agent_tour_"

// Seat returns the client that was used last: of our pane's session, or of any if we run in no pane.
func (s Server) Seat(ctx context.Context) (Seat, error) {
	text, err := s.Run(ctx,
		Command{"display-message", "-p", "#{client_name}"},
		Command{"list-clients", "-F", "#{client_name} #{session_id} #{pane_id} #{client_pid}"})
	if err != nil {
		return Seat{}, err
	}
	ours, clients, _ := strings.Cut(text, "\n")
	var seat Seat
	for client := range strings.Lines(clients) {
		if f := strings.Fields(client); len(f) == 4 && (f[0] == ours || seat.Client == "") {
			seat = Seat{Client: f[0], Session: f[1], Pane: f[2], pid: f[3]}
		}
	}
	if seat.Client != "" {
		text, err = s.Run(ctx, Command{"show-options", "-gqv", noteOption + seat.Client})
		if pid, note, _ := strings.Cut(strings.TrimSpace(text), " "); pid == seat.pid {
			seat.Note = note
		}
	}
	return seat, err
}

// Show brings a pane before a seat's client, and keeps the seat's note. A linked window is shown in the session
// preferred, if any, or else in the one that the client is in. With no client, the pane is selected for the next to attach.
func (s Server) Show(ctx context.Context, seat Seat, pane core.Pane, preferred string) error {
	if seat.Client == "" {
		return s.do(ctx, Command{"select-window", "-t", pane.ID}, Command{"select-pane", "-t", pane.ID})
	}
	var err error
	for _, session := range []string{cmp.Or(preferred, seat.Session), seat.Session, ""} {
		target := pane.ID
		if session != "" {
			target = session + ":" + pane.WindowID + "." + pane.ID
		}
		_, err = s.Run(ctx, Command{"switch-client", "-c", seat.Client, "-t", target},
			Command{"set-option", "-g", noteOption + seat.Client, seat.pid + " " + seat.Note})
		if err == nil {
			break
		}
	}
	return err
}

// Say shows a message on the status line of the client that Seat would return.
func (s Server) Say(ctx context.Context, message string) error {
	return s.do(ctx, Command{"display-message", "--", plainMessage(message)})
}
