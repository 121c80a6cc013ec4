package channel

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"tmux-agent-state/core/act/display"
	"tmux-agent-state/core/act/phone"
	"tmux-agent-state/tmux"
)

// noteTroubles leaves word in tmux of each channel that has begun to fail, and takes it back for each that works again.
// The heartbeat shows it. tmux is run only if there is such a change.
func (d *Delivery) noteTroubles(results []outcome) {
	var commands []tmux.Command
	begin := func(subject, text string) {
		if !slices.Contains(d.Troubles, subject) {
			commands = append(commands, display.BeginTrouble(subject, text))
		}
	}
	end := func(subject string) {
		if slices.Contains(d.Troubles, subject) {
			commands = append(commands, display.EndTrouble(subject))
		}
	}
	for _, result := range results {
		switch {
		case result.How != "":
			end(result.Channel)
			if result.Channel == "ntfy" && phone.Spares(d.Alert) { // a dialog gets through even with no room
				end("quota")
			}
		case errors.Is(result.Err, phone.ErrSpared) && slices.Contains(d.Troubles, "ntfy"): // its 429 says it all
		case errors.Is(result.Err, phone.ErrSpared):
			begin("quota", "ntfy gets no finishes for now: "+phone.ErrSpared.Error())
		case errors.Is(result.Err, errNoClient):
		case result.Channel == "sound" && len(d.Clients) == 0: // whoever attaches may do so over ssh, and need no player
		default:
			begin(result.Channel, complaint(result))
		}
	}
	if len(commands) == 0 {
		return
	}
	ctx, cancel := context.WithTimeout(context.Background(), tmux.Deadline)
	defer cancel()
	_ = d.Server.ExecEach(ctx, commands) // the log has the failure too
}

// complaint gives the reason only where that is in our own words. What a program prints may hold a secret.
func complaint(result outcome) string {
	if isRemote(result.Channel) {
		return fmt.Sprintf("%s failed: %v; try agent-state alert test", result.Channel, result.Err)
	}
	return fmt.Sprintf("an alert by %s failed; agent-state alert test says why", result.Channel)
}
