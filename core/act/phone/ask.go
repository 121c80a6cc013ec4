package phone

import (
	"context"
	"crypto/rand"
	"errors"
	"slices"
	"strings"
	"time"

	"tmux-agent-state/core/act/input"
	"tmux-agent-state/core/decide/alert"
	"tmux-agent-state/core/keep/errlog"
	"tmux-agent-state/core/keep/offers"
)

// shortLines is how many lines of a message a notification surely shows before it is opened.
const shortLines = 4

var errNoQuestion = errors.New("there is no dialog that a message could answer")

// ask sends the dialog that an agent has open, with buttons. The agent must stand as in about, though its dialog may be a later one.
// It stores the offer first, so that no tap can come too soon, and so that the listener tries again if this fails.
func (p Phone) ask(ctx context.Context, about offers.Offer, part share) (string, error) {
	to := p.service(about.Service)
	prompt, err := p.target(about).Dialog(ctx)
	if err != nil || prompt.Owner != about.Owner || prompt.Changed != about.Changed || to.room().Buttons == 0 {
		return "", errNoQuestion
	}
	question, now := alert.Ask(prompt.Dialog, prompt.Request, to.room(), p.Lang), offers.About(about.Service, about.Server, prompt.Pane)
	if question.Whole {
		now.Request = checksum(prompt)
	}
	if now.ID == about.ID && about.Result != "" { // an answer has failed, and this message may take the place of the one that says why
		question.Text = about.Result + "\n\n" + question.Text
	}
	sentAlready := false
	offer, stored := offers.Update(now.ID, func(offer *offers.Offer) bool {
		if sentAlready = offer.Open && now.ID != about.ID; sentAlready {
			return false
		}
		if !offer.Open || offer.Request != now.Request {
			now.Open, now.Title, now.Messages, now.Tokens = true, about.Title, offer.Messages, newTokens(now.ID, question.Buttons)
			*offer = now
		}
		offer.Due = time.Now().Add(2 * requestTakes)
		return true
	})
	switch {
	case sentAlready:
		return "sent already", nil
	case !stored:
		return "", errNoQuestion
	}
	return p.post(ctx, offer, question, part)
}

// post sends an open offer's message, and notes how that went.
func (p Phone) post(ctx context.Context, offer offers.Offer, question alert.Question, part share) (string, error) {
	if offer.Tries == 0 {
		if err := offers.StartListener(offer.Server); err != nil {
			errlog.Error("agent-alert", err)
		}
	}
	asking := message{offer: offer.ID, title: offer.Title, body: question.Text, urgent: true, share: part}
	if lines := strings.Count(question.Text, "\n") + 1; lines > shortLines {
		asking.title += " " + p.Lang.Textf("(a request of %d lines)", lines)
	}
	for _, wanted := range question.Buttons {
		for token, option := range offer.Tokens {
			if option == wanted.Option {
				asking.buttons = append(asking.buttons, button{wanted.Label, token})
			}
		}
	}
	id, how, err := p.service(offer.Service).post(ctx, asking)
	offer, _ = offers.Update(offer.ID, func(offer *offers.Offer) bool {
		offer.Due = time.Time{}
		switch {
		case errors.Is(err, ErrSpared): // a reminder, of a message that still works
		case err != nil:
			offer.Tries++
			offer.Due = time.Now().Add(pause(offer.Tries))
		case !slices.Contains(offer.Messages, id):
			offer.Messages = append(offer.Messages, id)
		}
		return offer.ID != ""
	})
	if err == nil && !offer.Open && offer.Result != "" { // it was answered while the message was on its way
		p.show(offer, offer.Result, finishShare)
	}
	return how, err
}

// newTokens returns a token for each button: the offer's id, a dot and 128 random bits. That fits the 64 bytes of a Telegram button.
func newTokens(id string, buttons []alert.Button) map[string]int {
	tokens := map[string]int{}
	for _, button := range buttons {
		tokens[id+"."+rand.Text()] = button.Option
	}
	return tokens
}

func checksum(prompt input.Prompt) string { return offers.ID(prompt.Sum(), prompt.Request) }

func (p Phone) target(offer offers.Offer) input.Target {
	return input.Target{Server: offer.Server, ID: offer.Pane, Agents: p.Agents(), From: offer.Service, History: p.Settings.History}
}

// show replaces an offer's messages by a few words. A failure only leaves buttons that do nothing.
func (p Phone) show(offer offers.Offer, words string, part share) {
	ctx, cancel := context.WithTimeout(context.Background(), requestTakes)
	defer cancel()
	for _, id := range offer.Messages {
		_ = p.service(offer.Service).replace(ctx, id, message{title: offer.Title, body: words, share: part})
	}
}

// askAgain is ask for the listener, which tells nobody how it went. An offer whose dialog cannot be read any more is not tried again.
func (p Phone) askAgain(about offers.Offer) {
	ctx, cancel := context.WithTimeout(context.Background(), requestTakes)
	defer cancel()
	if _, err := p.ask(ctx, about, dialogShare); errors.Is(err, errNoQuestion) && about.Open {
		offers.Update(about.ID, func(offer *offers.Offer) bool {
			offer.Due = time.Time{}
			return offer.ID != ""
		})
	}
}
