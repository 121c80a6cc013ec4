package channel

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"time"

	"tmux-agent-state/core"
	"tmux-agent-state/core/act/display"
	"tmux-agent-state/core/decide/alert"
	"tmux-agent-state/core/keep/store"
	"tmux-agent-state/core/plumbing/config"
	"tmux-agent-state/core/plumbing/lang"
	"tmux-agent-state/core/plumbing/paths"
	"tmux-agent-state/tmux"
)

// Sample sends a made-up alert from a pane through every channel that is on, past the policy, and
// prints a line for each. It fails unless the settings and all channels are in order. A language other than "" overrides the settings.
func Sample(server tmux.Server, paneID, language string, out io.Writer) error {
	ctx, cancel := context.WithTimeout(context.Background(), tmux.Deadline)
	defer cancel()
	state, err := store.Read(ctx, server, "", append(tmux.ShowEnvironment(), display.QueryTroubles())...)
	if err != nil || len(state.Panes) == 0 {
		return cmp.Or(err, errors.New("tmux has no pane"))
	}
	pane, found := state.Pane(paneID)
	if !found {
		pane = state.Panes[0]
	}
	now := time.Now()
	pane.Label, pane.Alias, pane.Record = "", "", core.Record{Agent: "agent-state", Phase: core.PhaseDialog, Message: "This is a test.", Since: now.Unix()}
	pane.Changed, pane.Owner.PID = core.At(now), os.Getpid()

	state.AdoptFolders()
	settings, problems := config.Read(paths.Config())
	delivery := &Delivery{Settings: settings, Server: server, Job: alert.Job{
		Alert: alert.Alert{Kind: alert.Test, To: alert.Everywhere, Panes: []core.Pane{pane}}, Clients: state.Clients, TmuxEnv: state.Env,
	}}
	delivery.Lang = lang.Choose(cmp.Or(language, settings.Lang))
	ok := true
	show := func(result outcome) {
		verdict, fine := judge(result)
		ok = ok && fine
		fmt.Fprintf(out, "%-9s %s\n", result.Channel, verdict)
	}
	for _, problem := range problems {
		show(outcome{Channel: "config", Err: errors.New(problem.In(paths.Config()))})
	}
	if settings.Alerts.Message {
		message := outcome{Channel: "message", Err: server.ExecEach(ctx, state.ShowAll(state.Clients, delivery.StatusLine()))}
		if len(state.Clients) == 0 {
			message.Err = errNoClient
		} else if message.Err == nil {
			message.How = "tmux's status line"
		}
		show(message)
	}
	results := delivery.send(show)
	troubles, _ := display.Troubles(state.Printed)
	for _, trouble := range troubles {
		delivery.Troubles = append(delivery.Troubles, trouble.Subject)
	}
	// The person has just read of each failure, so only what works again is noted.
	delivery.noteTroubles(slices.DeleteFunc(results, func(result outcome) bool { return result.How == "" }))
	if alert.Quiet(state.Quiet).On(core.At(now)) {
		fmt.Fprintln(out, "Quiet is on, so real alerts are held. End it with: agent-state quiet off")
	}
	if !ok {
		return fmt.Errorf("not every channel works; the settings are in %s", paths.Config())
	}
	return nil
}

func judge(result outcome) (verdict string, fine bool) {
	switch {
	case result.Err == nil && result.How == "osascript": // it succeeds whether or not macOS shows anything
		return "unconfirmed (osascript): if nothing appeared, allow Script Editor in System Settings > Notifications, " +
			"or install terminal-notifier", true
	case result.Err == nil && result.How == "terminal-notifier": // so does that, before version 3
		return "sent (terminal-notifier): if nothing appeared, allow it in System Settings > Notifications", true
	case result.Err == nil:
		return "ok (" + result.How + ")", true
	case errors.Is(result.Err, errNoClient):
		return "skipped: " + result.Err.Error(), true
	case result.How != "":
		return fmt.Sprintf("failed: %v (sent by %s)", result.Err, result.How), false
	}
	return "failed: " + result.Err.Error(), false
}
