package phone

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	"tmux-agent-state/core"
	"tmux-agent-state/core/decide/alert"
	"tmux-agent-state/core/keep/offers"
)

// Pair finds the private chat that sends a one-time code to the bot of the settings, and waits for that until ctx ends.
// It first hands show the bot's name and the code. The listener makes way meanwhile.
func (p Phone) Pair(ctx context.Context, show func(bot, code string)) (chat int64, err error) {
	bot := telegram{p.Settings.Alerts}
	asking, cancel := context.WithTimeout(ctx, requestTakes)
	defer cancel()
	me, err := bot.call(asking, "getMe", fields{})
	if err != nil {
		return 0, err
	}
	resume, err := offers.Pause()
	if err != nil {
		return 0, err
	}
	defer resume()
	// The listener may serve another bot, before and after.
	offers.Position.Set(offers.Telegram, "")
	defer offers.Position.Set(offers.Telegram, "")
	code := rand.Text()[:12]
	show(core.SanitizeLine(me.Get("username").Str), code)
	for {
		updates, err := bot.updates(ctx, pollLasts)
		if ctx.Err() != nil {
			return 0, ctx.Err()
		}
		if err != nil {
			return 0, err
		}
		for _, update := range updates {
			written := update.Get("message")
			typed := strings.TrimSpace(strings.TrimPrefix(written.Get("text").Str, "/start"))
			if chat := inPrivate(written, written.Get("from")); chat != 0 && strings.EqualFold(typed, code) {
				_, err := bot.updates(ctx, 0) // confirms the code, which the listener would take for a prompt
				return chat, err
			}
		}
		time.Sleep(pollGap)
	}
}

// Test sends a message with one button through a service whose settings are in config.toml, and calls sent.
// It returns once the listener has heard the tap, or ctx has ended. The button works for five minutes.
// Where nothing can be answered, the message has no button, and Test returns once it is sent.
func (p Phone) Test(ctx context.Context, name string, sent func(button bool)) error {
	to := p.service(name)
	if to == nil {
		return errors.New("the settings have no effect; agent-state doctor names the mistake in config.toml")
	}
	sending, cancel := context.WithTimeout(ctx, requestTakes)
	defer cancel()
	if to.room().Buttons == 0 && !to.takesWords() {
		_, _, err := to.post(sending, message{title: "agent-state", body: p.Lang.Text("It works"), share: dialogShare})
		if err == nil {
			sent(false)
		}
		return err
	}
	id := offers.ID(rand.Text())
	question := alert.Question{Text: p.Lang.Text("This is a test. Press the button."), Buttons: []alert.Button{{Label: p.Lang.Text("It works"), Option: 1}}}
	offer, stored := offers.Update(id, func(offer *offers.Offer) bool {
		*offer = offers.Offer{ID: id, Service: name, Title: "agent-state", Open: true, Tokens: newTokens(id, question.Buttons)}
		return true
	})
	if !stored {
		return fmt.Errorf("%s cannot be written", offers.Folder())
	}
	defer closeOffer(id, "")
	offers.Trouble.Set(name, "")
	if _, err := p.post(sending, offer, question, dialogShare); err != nil {
		return err
	}
	sent(true)
	for {
		offer, found := offers.Read(id)
		switch trouble := offers.Trouble.Get(name); {
		case !found:
			return errors.New("the button was not pressed in time")
		case !offer.Open:
			return nil
		case trouble != "":
			return errors.New("the message was sent, but its button cannot be heard: " + trouble)
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(100 * time.Millisecond):
		}
	}
}

// Withdraw removes the offers that match, so that their buttons do nothing. It tries briefly to take those off the phone too.
func (p Phone) Withdraw(matches func(offers.Offer) bool) {
	ctx, cancel := context.WithTimeout(context.Background(), 3*time.Second)
	defer cancel()
	var replacing sync.WaitGroup
	defer replacing.Wait()
	for _, offer := range offers.All() {
		if !matches(offer) {
			continue
		}
		offers.Update(offer.ID, func(offer *offers.Offer) bool {
			offer.ID = ""
			return true
		})
		to := p.service(offer.Service)
		if to == nil || !offer.Open {
			continue
		}
		words := message{title: offer.Title, body: p.Lang.Text("It was answered elsewhere, or has closed."), share: dialogShare}
		for _, id := range offer.Messages {
			replacing.Go(func() { _ = to.replace(ctx, id, words) })
		}
	}
}
