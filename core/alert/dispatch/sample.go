package dispatch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"tmux-agent-state/core"
	"tmux-agent-state/core/alert"
	"tmux-agent-state/core/alert/channel"
	"tmux-agent-state/core/config"
	"tmux-agent-state/core/paths"
	"tmux-agent-state/tmux"
)

// Sample sends a made-up alert from a pane through every channel that is on, past the policy, and
// prints a line for each. It reports whether the settings and all channels are in order.
func Sample(server tmux.Server, paneID string, out io.Writer) (bool, error) {
	ctx, cancel := context.WithTimeout(context.Background(), tmuxDeadline)
	defer cancel()
	state, err := server.ReadAlerts(ctx)
	if err != nil || len(state.Panes) == 0 {
		return false, cmp.Or(err, errors.New("tmux has no pane"))
	}
	pane, found := state.Pane(paneID)
	if !found {
		pane = state.Panes[0]
	}
	now := time.Now()
	pane.Label, pane.Record = "", core.Record{Agent: "agent-state", State: core.Blocked, Message: "This is a test.", Since: now.Unix()}
	pane.Changed, pane.Owner.PID = core.At(now), os.Getpid()

	settings, problems := config.Load(paths.Config())
	delivery := &channel.Delivery{Alert: alert.Alert{Kind: alert.Test, Panes: []core.Pane{pane}}, Settings: settings, Server: server, Clients: state.Clients}
	ok := true
	show := func(result channel.Result) {
		verdict, fine := judge(result)
		ok = ok && fine
		fmt.Fprintf(out, "%-9s %s\n", result.Channel, verdict)
	}
	for _, problem := range problems {
		show(channel.Result{Channel: "config", Err: errors.New(problem.In(paths.Config()))})
	}
	message := channel.Result{Channel: "message", Err: server.ShowMessage(ctx, state, delivery.Line(maxMessage))}
	if len(state.Clients) == 0 {
		message.Err = channel.ErrNoClient
	} else if message.Err == nil {
		message.How = "tmux's status line"
	}
	show(message)
	delivery.Send(show)
	if alert.Quiet(state.Quiet).On(core.At(now)) {
		fmt.Fprintln(out, "Quiet is on, so real alerts are held. End it with: agent-state quiet off")
	}
	return ok, nil
}

func judge(result channel.Result) (verdict string, fine bool) {
	switch {
	case result.Err == nil:
		return "ok (" + result.How + ")", true
	case errors.Is(result.Err, channel.ErrNoClient):
		return "skipped: " + result.Err.Error(), true
	case result.How != "":
		return fmt.Sprintf("failed: %v (sent by %s)", result.Err, result.How), false
	}
	return "failed: " + result.Err.Error(), false
}
