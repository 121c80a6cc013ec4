package dispatch

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"tmux-agent-state/core"
	"tmux-agent-state/core/alert"
	"tmux-agent-state/core/alert/channel"
	"tmux-agent-state/core/errlog"
)

// clickable is how long a process stays for a click on a desktop notification.
const clickable = 10 * time.Minute

// deliver sends an alert whose tmux message has been shown, and replaces the note on its panes with how that went.
func (d *dispatcher) deliver(delivery *channel.Delivery, note string) {
	delivery.Linger = func(serve func(context.Context)) {
		ctx, cancel := context.WithTimeout(context.Background(), clickable)
		go func() {
			defer cancel()
			d.awaitEnd(ctx, delivery.Panes[0])
		}()
		d.deliveries.Go(func() {
			defer cancel()
			serve(ctx)
		})
	}
	start := time.Now()
	var reached, failed []string
	if len(delivery.Clients) > 0 {
		reached = append(reached, "tmux message")
	}
	delivery.Send(func(result channel.Result) {
		switch {
		case result.How != "" && result.Err == nil:
			reached = append(reached, result.Channel)
		case result.How != "": // it made do, such as with the bell
			reached = append(reached, result.How)
		}
		if result.Err != nil && !errors.Is(result.Err, channel.ErrNoClient) {
			failed = append(failed, result.Channel)
			errlog.Error("agent-alert", fmt.Errorf("%s: %w", result.Channel, result.Err))
		}
	})
	ctx, cancel := context.WithTimeout(context.Background(), tmuxDeadline)
	defer cancel()
	_ = delivery.Server.AmendNotes(ctx, delivery.Panes, note, outcome(delivery.Kind, start, reached, failed)) // the panes may have gone
}

// awaitEnd returns when ctx ends, or when the pane no longer needs the person for the same reason.
func (d *dispatcher) awaitEnd(ctx context.Context, alerted core.Pane) {
	for ctx.Err() == nil {
		time.Sleep(recheck)
		snapshot, _ := d.server.Read(ctx, alerted.ID)
		if pane, found := snapshot.Pane(alerted.ID); !found || pane.Changed != alerted.Changed || pane.Unseen != alerted.Unseen {
			return
		}
	}
}

func outcome(kind alert.Kind, at time.Time, reached, failed []string) string {
	slices.Sort(reached)
	slices.Sort(failed)
	subject := map[alert.Kind]string{alert.Change: "The alert", alert.Reminder: "A reminder", alert.Summary: "The summary after quiet"}[kind]
	sentence := fmt.Sprintf("%s was sent at %s by %s", subject, at.Format(time.TimeOnly), strings.Join(reached, ", "))
	if len(reached) == 0 {
		sentence = fmt.Sprintf("%s was due at %s, but no channel could take it", subject, at.Format(time.TimeOnly))
	}
	if len(failed) > 0 {
		sentence += "; agent-state doctor shows what went wrong with " + strings.Join(failed, ", ")
	}
	return sentence + "."
}
