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
	pid   string
	used  int      // when, in Unix seconds
	panes []string // of its session

	// popup is the process of the popup that the client runs in, if any, and below is the seat that is covered by it.
	popup   int
	below   *Seat
	covered bool

	messenger
}

const noteOption = "@agent_tour_"

// Seat returns the client that was used last: of our pane's session, or of any if we run in no pane.
func (s Server) Seat(ctx context.Context) (Seat, error) {
	text, err := s.Run(ctx,
		Command{"display-message", "-p", row("caller", "client_name", "pid", "version", "display-time")},
		Command{"list-panes", "-a", "-F", row("pane", "session_id", "pane_id", "pane_pid")},
		Command{"list-clients", "-F", row("client", "client_flags", "client_tty", "client_name", "session_id", "pane_id", "client_pid", "client_activity")})
	var (
		seat     Seat
		seats    []Seat
		caller   []string
		panePIDs []int
		panes    = map[string][]string{}
	)
	for kind, f := range rows(text) {
		switch {
		case kind == "caller":
			caller = f
		case kind == "pane":
			panes[f[0]], panePIDs = append(panes[f[0]], f[1]), append(panePIDs, number(f[2]))
		case kind == "client" && hasPerson(f[0], f[1]):
			found := Seat{Client: f[2], Session: f[3], Pane: f[4], pid: f[5], used: number(f[6]), panes: panes[f[3]], messenger: messenger{caller[2], caller[3]}}
			found.popup = popupOf(number(found.pid), number(caller[1]), panePIDs)
			if seats = append(seats, found); seat.Client == "" || found.Client == caller[0] {
				seat = found
			}
		}
	}
	if err != nil || seat.Client == "" {
		return Seat{}, err
	}
	if seat.popup != 0 {
		seat.below = seatBelow(seat.popup, seats)
	}
	for each := &seat; each != nil && err == nil; each = each.below {
		text, err = s.Option(ctx, noteOption+each.Client)
		if pid, note, _ := strings.Cut(text, " "); pid == each.pid {
			each.Note = note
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

// Say shows a message on the status line of a seat's client, if it has one.
func (s Server) Say(ctx context.Context, seat Seat, message string) error {
	if seat.Client == "" {
		return nil
	}
	return s.do(ctx, seat.message(seat.Client, message))
}
