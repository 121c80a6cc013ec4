package channel

import (
	"context"
	"fmt"
	"strconv"
	"strings"
	"time"

	"tmux-agent-state/core/decide/alert"
	"tmux-agent-state/core/keep/offers"
)

const (
	// notifierLock lets only one notification have buttons, and notifierGroup makes it replace any that was left behind.
	// terminal-notifier keeps one set of buttons for all its notifications, and prints a press on any of them.
	notifierLock  offers.Lock = "notifier.lock"
	notifierGroup string      = "agent-state-dialog"
	// notifierFailsIn is how long we watch for a failure: while terminal-notifier waits, it does not say that it has notified.
	notifierFailsIn = 500 * time.Millisecond
)

// notifier is terminal-notifier 3 as a desk.
type notifier struct{ *Delivery }

// askByNotifier reports whether it has shown the alert's dialog with buttons.
func (d *Delivery) askByNotifier(ctx context.Context) bool {
	if !d.aboutDialog() {
		return false
	}
	if help, _ := d.env.Output(ctx, "terminal-notifier", "-help"); !strings.Contains(help, "-action ") {
		return false
	}
	soon, cancel := context.WithTimeout(ctx, notifierFailsIn)
	defer cancel()
	lock, err := notifierLock.Take(soon)
	if err != nil {
		return false
	}
	shown, err := d.ask(ctx, notifier{d}, "")
	if err != nil {
		_ = lock.Close()
		return false
	}
	d.stay(func(ctx context.Context) {
		defer lock.Close()
		d.serveButtons(ctx, notifier{d}, shown)
	})
	return true
}

func (n notifier) tell(ctx context.Context, words string) error {
	return n.env.Run(ctx, nil, n.terminalNotifier(words)...)
}

func (n notifier) ask(_ context.Context, question alert.Question) (awaitButton, error) {
	words := append(n.terminalNotifier(question.Text), "-group", notifierGroup, "-timeout", strconv.Itoa(int(answerable.Seconds())))
	options := map[string]int{}
	for _, button := range question.Buttons {
		// A comma would make two buttons. The pane's id tells ours from those of other programs.
		label := fmt.Sprintf("%s (%s)", strings.ReplaceAll(button.Label, ",", ""), n.Panes[0].ID)
		words, options[label] = append(words, "-action", label), button.Option
	}
	running, stop := context.WithCancel(context.Background())
	var printed string
	var err error
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		printed, err = n.env.Output(running, words...)
	}()
	select {
	case <-ended:
		if err != nil {
			stop()
			return nil, err
		}
	case <-time.After(notifierFailsIn):
	}
	return func(ctx context.Context) int {
		defer stop()
		defer context.AfterFunc(ctx, stop)()
		<-ended
		if ctx.Err() == nil && printed == "" {
			logDesktop(err)
		}
		removing, cancel := context.WithTimeout(context.Background(), deadline)
		defer cancel()
		logDesktop(n.env.Run(removing, nil, "terminal-notifier", "-remove", notifierGroup))
		return options[strings.TrimSpace(printed)]
	}, nil
}
