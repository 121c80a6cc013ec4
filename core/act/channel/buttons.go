package channel

import (
	"context"
	"errors"
	"fmt"
	"time"

	"tmux-agent-state/core/act/input"
	"tmux-agent-state/core/act/phone"
	"tmux-agent-state/core/decide/alert"
	"tmux-agent-state/core/keep/errlog"
	"tmux-agent-state/core/plumbing/stream"
)

const (
	// answerable is how long a process stays for a button, and keysTake how long an answer may take.
	answerable = time.Hour
	keysTake   = time.Minute
)

// desktopRoom is small because no notification service says when it has cut a text. A command of one line takes five with its heading and question.
var desktopRoom = alert.Room{Bytes: 160, Lines: 5, Buttons: 3}

var errNoQuestion = errors.New("there is no dialog that a notification could answer")

// desk is a notification service that has buttons.
type desk interface {
	// ask shows a question, and returns the way to wait for its answer, which must be called.
	ask(context.Context, alert.Question) (awaitButton, error)
	// tell shows words with no buttons.
	tell(ctx context.Context, words string) error
}

// awaitButton returns the option of the button that is pressed, or 0 if the notification or ctx ends first. It leaves no notification behind.
type awaitButton func(context.Context) int

// asked is a dialog that a notification shows.
type asked struct {
	input.Prompt
	await awaitButton
}

// aboutDialog reports whether the alert is about one dialog that we may be able to read, and we can stay for its answer.
func (d *Delivery) aboutDialog() bool {
	pane := d.Panes[0]
	return d.stay != nil && len(d.Panes) == 1 && !d.Kind.IsWarning() && pane.Phase.HasDialog() && !pane.Outside() &&
		d.agents().Of(pane).Dialog != nil
}

func (d *Delivery) target() input.Target {
	return input.Target{Server: d.Server, ID: d.Panes[0].ID, Agents: d.agents(), From: "desktop", History: d.Settings.History}
}

// ask shows the open dialog, unless it has the id old. The agent must stand as in the alert, since any other change has an alert of its own.
func (d *Delivery) ask(ctx context.Context, on desk, old string) (asked, error) {
	prompt, err := d.target().Dialog(ctx)
	if err != nil || prompt.Owner != d.Panes[0].Owner || prompt.Changed != d.Panes[0].Changed || prompt.ID() == old {
		return asked{}, errNoQuestion
	}
	question := alert.Ask(prompt.Dialog, prompt.Request, desktopRoom, d.Lang)
	if len(question.Buttons) == 0 && old == "" {
		return asked{}, errNoQuestion
	}
	prompt.Whole = question.Whole
	await, err := on.ask(ctx, question)
	return asked{prompt, await}, err
}

// serveButtons answers a dialog, and shows each that follows at once, since those raise no alert.
func (d *Delivery) serveButtons(ctx context.Context, on desk, shown asked) {
	ctx, cancel := context.WithTimeout(ctx, answerable)
	defer cancel()
	for {
		open, stop := d.whileOpen(ctx, shown.Prompt)
		option, old := shown.await(open), shown.ID()
		dismissed := option == 0 && open.Err() == nil
		stop()
		if option != 0 && !d.choose(on, shown.Prompt, option) {
			old = "" // the person may try again
		}
		if dismissed || ctx.Err() != nil {
			return
		}
		asking, stop := context.WithTimeout(ctx, deadline)
		next, err := d.ask(asking, on, old)
		stop()
		if err != nil {
			if !errors.Is(err, errNoQuestion) && ctx.Err() == nil {
				logDesktop(err)
			}
			return
		}
		shown = next
	}
}

// whileOpen returns a context that ends once a dialog is not known to be open.
func (d *Delivery) whileOpen(ctx context.Context, shown input.Prompt) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancel(ctx)
	go func() {
		defer cancel()
		for list, err := range stream.Follow(ctx, d.Server) {
			if err != nil || list.Pane(shown.Pane.ID).OpenDialog() != shown.Pane.Dialog {
				return
			}
		}
	}()
	return ctx, cancel
}

// choose reports whether the answer went through, and else tells the person why not.
// It has its own deadline, since the answer itself makes the alert stale.
func (d *Delivery) choose(on desk, shown input.Prompt, option int) bool {
	ctx, cancel := context.WithTimeout(context.Background(), keysTake)
	defer cancel()
	_, refusal := d.target().Choose(ctx, shown, option)
	if refusal == nil {
		return true
	}
	ctx, cancel = context.WithTimeout(context.Background(), deadline)
	defer cancel()
	logDesktop(on.tell(ctx, phone.Refusal(refusal, d.Lang)))
	return false
}

// logDesktop logs a failure, if there is one, that comes after the alert has been accounted for.
func logDesktop(err error) {
	if err != nil {
		errlog.Error("agent-alert", fmt.Errorf("desktop: %w", err))
	}
}
