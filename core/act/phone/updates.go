package phone

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"tmux-agent-state/core"
	"tmux-agent-state/core/decide/alert"
	"tmux-agent-state/core/keep/offers"
)

const (
	// pollLasts is how long Telegram holds a request while nothing arrives.
	pollLasts = 50 * time.Second
	// pollGap is the least time between two requests, so that a flood or a server that never waits costs little.
	pollGap = 200 * time.Millisecond
	// maxToast is in characters.
	maxToast = 200
)

// updates waits for what has come to the bot. It notes its position before anybody acts, so that a prompt is never typed twice.
func (t telegram) updates(ctx context.Context, wait time.Duration) ([]gjson.Result, error) {
	ctx, cancel := context.WithTimeout(ctx, wait+requestTakes)
	defer cancel()
	offset, _ := strconv.ParseInt(offers.Position.Get(offers.Telegram), 10, 64)
	result, err := t.call(ctx, "getUpdates", fields{
		"offset": offset, "timeout": int(wait.Seconds()), "limit": 20, "allowed_updates": []string{"message", "callback_query"},
	})
	if err != nil {
		return nil, err
	}
	// With nothing new, all is confirmed. The position is then forgotten, since ids start anew after a quiet week.
	updates, position := result.Array(), ""
	if len(updates) > 0 {
		position = strconv.FormatInt(updates[len(updates)-1].Get("update_id").Int()+1, 10)
	}
	offers.Position.Set(offers.Telegram, position)
	if offers.Position.Get(offers.Telegram) != position { // the same updates would come again
		return nil, fmt.Errorf("%s cannot be written", offers.Folder())
	}
	return updates, nil
}

func (t telegram) receive(ctx context.Context, to *listener, connected func()) error {
	for wait := time.Duration(0); ; wait = pollLasts { // the first request tells at once whether the bot can be reached
		began := time.Now()
		updates, err := t.updates(ctx, wait)
		if err != nil {
			return err
		}
		connected()
		for _, update := range updates {
			t.take(update, to)
		}
		time.Sleep(pollGap - time.Since(began))
	}
}

// inPrivate returns the id of the chat that a message is in, if it is the sender's own private one, and else 0.
func inPrivate(message, sender gjson.Result) int64 {
	if chat := message.Get("chat.id").Int(); message.Get("chat.type").Str == "private" && chat == sender.Get("id").Int() {
		return chat
	}
	return 0
}

func (t telegram) take(update gjson.Result, to *listener) {
	tapped, written := update.Get("callback_query"), update.Get("message")
	switch {
	case !gjson.Valid(update.Raw): // it was cut off, and half a prompt is another prompt
		to.ignore(offers.Telegram)
	case inPrivate(tapped.Get("message"), tapped.Get("from")) == t.TelegramChat:
		toast := func(words string) {
			shown := []rune(words)
			t.try("answerCallbackQuery", fields{"callback_query_id": tapped.Get("id").Str, "text": string(shown[:min(len(shown), maxToast)])})
		}
		if !to.tap(offers.Telegram, tapped.Get("data").Str, toast) { // else the button would go on spinning
			to.inTurn(offers.Telegram, func(p Phone) { toast(p.Lang.Text("Too late: this tap did nothing.")) })
		}
	case inPrivate(written, written.Get("from")) == t.TelegramChat:
		t.obey(written, to)
	default:
		to.ignore(offers.Telegram)
	}
}

// obey acts on a message from the paired chat.
func (t telegram) obey(written gjson.Result, to *listener) {
	say := func(words string) {
		parameters := t.content(message{body: words})
		parameters["reply_parameters"] = fields{"message_id": written.Get("message_id").Int(), "allow_sending_without_reply": true}
		t.try("sendMessage", parameters)
	}
	text := written.Get("text").Str
	if command, _, _ := strings.Cut(strings.TrimSpace(text), "@"); command == "/list" {
		to.inTurn(offers.Telegram, func(p Phone) { say(p.list(to.agents())) })
		return
	}
	all, repliesTo := offers.All(), t.idOf(written.Get("reply_to_message"))
	at := slices.IndexFunc(all, func(offer offers.Offer) bool {
		return offer.Service == offers.Telegram && offer.Pane != "" && slices.Contains(offer.Messages, repliesTo)
	})
	if at < 0 || text == "" {
		to.inTurn(offers.Telegram, func(p Phone) {
			say(p.Lang.Text("Nothing was sent. To prompt an agent, reply with text to a recent message about it. /list shows the agents."))
		})
		return
	}
	if offer, wasOpen := closeOffer(all[at].ID, ""); wasOpen {
		to.inTurn(offer.ID, func(p Phone) {
			words := p.answerWithWords(offer, text)
			say(words)
			p.conclude(offer, words)
		})
		return
	}
	to.inTurn(offers.ID(all[at].Server.PID, all[at].Pane), func(p Phone) {
		say(p.prompt(all[at], text, func() { say(p.Lang.Text("It is working, and will get your prompt when this turn ends.")) }))
	})
}

// try is call for a word back, whose loss changes nothing.
func (t telegram) try(method string, parameters fields) {
	ctx, cancel := context.WithTimeout(context.Background(), requestTakes)
	defer cancel()
	_, _ = t.call(ctx, method, parameters)
}

// list has a line for each agent, the most urgent first, with only what may leave the machine.
func (p Phone) list(panes []core.Pane) string {
	if len(panes) == 0 {
		return p.Lang.Text("No agent is running.")
	}
	return alert.Alert{Panes: panes, Lang: p.Lang}.Outgoing(p.Settings.Alerts).Listing(3500)
}
