// Package phone sends alerts to ntfy and Telegram, and takes the answers that come back. Each connection is outbound.
//
// A message that can be answered has an offer (core/keep/offers). The listener turns a tap on it into the same guarded answer as reply's.
package phone

import (
	"cmp"
	"context"
	"errors"
	"time"

	"tmux-agent-state/core"
	"tmux-agent-state/core/decide/alert"
	"tmux-agent-state/core/keep/offers"
	"tmux-agent-state/core/plumbing/config"
	"tmux-agent-state/core/plumbing/lang"
	"tmux-agent-state/tmux"
)

const (
	// requestTakes is how long a service may take over one message.
	requestTakes = 10 * time.Second
	// maxSeparate is the most agents of one alert that get a message each, to which the person can reply.
	maxSeparate = 5
)

// Phone is the services as the settings have them.
type Phone struct {
	Settings config.Config
	Lang     lang.Language
	// Agents is called only when a dialog is read or answered.
	Agents func() core.Registry
}

// service is ntfy or Telegram.
type service interface {
	// room is that of a message with buttons. It has no Buttons if the settings allow none.
	room() alert.Room
	// takesWords reports whether the person can reply to a message.
	takesWords() bool
	// post sends a message, and returns its id and the server's status.
	post(context.Context, message) (id, how string, err error)
	// replace puts other words and no buttons in the place of a message, with no sound.
	replace(ctx context.Context, id string, words message) error
	// receive holds one connection, and passes on what arrives. It calls connected whenever the server has answered.
	receive(ctx context.Context, to *listener, connected func()) error
}

type message struct {
	// offer is the id of the message's offer, if it has buttons.
	offer       string
	title, body string
	buttons     []button
	urgent      bool
	share       share
}

type button struct{ label, token string }

// service returns the one with a name, or nil if it is not set up.
func (p Phone) service(name string) service {
	switch settings := p.Settings.Alerts; {
	case name == offers.Ntfy && settings.NtfyURL != "":
		return ntfy{settings}
	case name == offers.Telegram && settings.HasTelegram():
		return telegram{settings}
	}
	return nil
}

// Send tells a service that is set up of an alert. Each dialog that can have buttons gets a message of its own.
func (p Phone) Send(ctx context.Context, name string, server tmux.Server, due alert.Alert) (how string, err error) {
	to, told := p.service(name), due.Outgoing(p.Settings.Alerts)
	note := func(status string, failure error) {
		if failure == nil {
			how = status
		}
		err = cmp.Or(err, failure)
	}
	rest := told
	rest.Panes = nil
	for i, pane := range due.Panes {
		one, about := told, offers.About(name, server, pane)
		one.Panes = told.Panes[i : i+1]
		about.Title = one.Title()
		real := due.Kind != alert.Test && due.Kind != alert.Usage // that one is about no pane
		if real && !due.Kind.IsWarning() && pane.Phase.HasDialog() && to.room().Buttons > 0 {
			if status, failure := p.ask(ctx, about, shareOf(one)); !errors.Is(failure, errNoQuestion) {
				note(status, failure)
				continue
			}
		}
		if real && to.takesWords() && len(due.Panes) <= maxSeparate {
			note(tell(ctx, to, about, one))
		} else {
			rest.Panes = append(rest.Panes, one.Panes...)
		}
	}
	if len(rest.Panes) > 0 {
		_, status, failure := to.post(ctx, plain(rest))
		note(status, failure)
	}
	return how, err
}

// tell sends a message with no buttons, and keeps what a reply to it would be about.
func tell(ctx context.Context, to service, about offers.Offer, told alert.Alert) (string, error) {
	id, how, err := to.post(ctx, plain(told))
	if err != nil {
		return "", err
	}
	offers.Update(about.ID, func(offer *offers.Offer) bool {
		if offer.ID == "" {
			*offer = about
		}
		offer.Messages = append(offer.Messages, id)
		return true
	})
	return how, nil
}

func plain(told alert.Alert) message {
	const maxBody = 3500 // with a title, it stays under the 4,096 of both services
	urgent := told.Event() != alert.Finished && told.Kind.Sounds()
	return message{title: told.Title(), body: told.Body(maxBody), urgent: urgent, share: shareOf(told)}
}

// pause returns how long to wait after so many failures in a row.
func pause(failures int) time.Duration { return min(time.Second<<min(failures, 7)/2, time.Minute) }
