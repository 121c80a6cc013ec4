package channel

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os/signal"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"

	"tmux-agent-state/core"
	"tmux-agent-state/core/act/phone"
	"tmux-agent-state/core/decide/alert"
	"tmux-agent-state/core/keep/errlog"
	"tmux-agent-state/core/plumbing/config"
	"tmux-agent-state/core/plumbing/lang"
	"tmux-agent-state/core/plumbing/paths"
	"tmux-agent-state/tmux"
)

// Deliver sends the alert.Job on the first line of in, whose tmux message has been shown, and answers with a sentence on
// how that went. It returns then, unless a notification can be clicked: that works until in ends.
func Deliver(server tmux.Server, agents func(config.Config) core.Registry, in io.Reader, out io.Writer) error {
	signal.Ignore(syscall.SIGPIPE) // the heartbeat may have gone
	delivery, input := &Delivery{Server: server}, bufio.NewReader(in)
	line, _ := input.ReadBytes('\n')
	if err := json.Unmarshal(line, &delivery.Job); err != nil || len(delivery.Panes) == 0 {
		return errors.New("there is no alert on standard input")
	}
	delivery.Settings, _ = config.Read(paths.Config())
	delivery.Lang = lang.Choose(delivery.Settings.Lang)
	delivery.agents = sync.OnceValue(func() core.Registry { return agents(delivery.Settings) })
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	go func() {
		_, _ = io.Copy(io.Discard, input)
		cancel()
	}()
	var clicks sync.WaitGroup
	defer clicks.Wait()
	delivery.stay = func(serve func(context.Context)) { clicks.Go(func() { serve(ctx) }) }

	start := time.Now()
	var reached, failed []string
	if len(delivery.Clients) > 0 && delivery.Settings.Alerts.Message {
		reached = append(reached, "tmux message")
	}
	if delivery.Relayed {
		reached = append(reached, "relay to the tmux around this one")
	}
	spared := false
	results := delivery.send(func(result outcome) {
		switch {
		case errors.Is(result.Err, phone.ErrSpared):
			spared = true
			return
		case result.How != "" && result.Err == nil:
			reached = append(reached, result.Channel)
		case result.How != "": // it made do, such as with the bell
			reached = append(reached, result.How)
		}
		if result.Err != nil && !errors.Is(result.Err, errNoClient) {
			failed = append(failed, result.Channel)
			errlog.Error("agent-alert", fmt.Errorf("%s: %w", result.Channel, result.Err))
		}
	})
	delivery.noteTroubles(results) // before the answer, at which the heartbeat reads them
	note := describe(delivery.Kind, start, reached, failed)
	if spared {
		note += " ntfy was left out: " + phone.ErrSpared.Error() + "."
	}
	fmt.Fprintln(out, note)
	return nil
}

func describe(kind alert.Kind, at time.Time, reached, failed []string) string {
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
