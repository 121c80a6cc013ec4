package phone

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"strings"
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
	for _, lock := range []offers.Lock{offers.Pairing, offers.Listening} {
		held, err := lock.Take(ctx)
		if err != nil {
			return 0, fmt.Errorf("wait for the program that listens to the phone: %w", err)
		}
		defer held.Close()
	}
	offers.Position.Set(offers.Telegram, "") // it may be another bot's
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
				return chat, nil
			}
		}
		time.Sleep(pollGap)
	}
}

// Test sends a message with one button through a service whose settings are in config.toml, and calls sent.
// It returns once the listener has heard the tap, or ctx has ended. The button works for five minutes.
func (p Phone) Test(ctx context.Context, name string, sent func()) error {
	if to := p.service(name); to == nil || to.room().Buttons == 0 && !to.takesWords() {
		return errors.New("it is not set up for buttons")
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
	sending, cancel := context.WithTimeout(ctx, requestTakes)
	defer cancel()
	if _, err := p.post(sending, offer, question, dialogShare); err != nil {
		return err
	}
	sent()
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
