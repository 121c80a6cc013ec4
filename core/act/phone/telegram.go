package phone

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"html"
	"net/http"
	"strings"

	"github.com/tidwall/gjson"

	"tmux-agent-state/core/decide/alert"
	"tmux-agent-state/core/keep/offers"
	"tmux-agent-state/core/plumbing/config"
	"tmux-agent-state/core/plumbing/web"
)

const telegramAPI = "https://api.telegram.org"

// telegram is a bot, and the one private chat that it obeys.
type telegram struct{ config.Alerts }

type fields = map[string]any

func (t telegram) room() alert.Room {
	if !t.SendRequest {
		return alert.Room{}
	}
	return alert.Room{Bytes: 3400, Buttons: 10}
}

func (telegram) takesWords() bool { return true }

func (t telegram) post(ctx context.Context, m message) (id, how string, err error) {
	parameters := t.content(m)
	var rows [][]fields
	for _, button := range m.buttons {
		rows = append(rows, []fields{{"text": button.label, "callback_data": button.token}})
	}
	if rows != nil {
		parameters["reply_markup"] = fields{"inline_keyboard": rows}
	}
	sent, err := t.call(ctx, "sendMessage", parameters)
	if err != nil {
		return "", "", err
	}
	return t.idOf(sent), "the bot", nil
}

// idOf returns our id for a message. Its number alone would not do: after a change of bot or chat, the same numbers come again.
func (t telegram) idOf(message gjson.Result) string {
	return t.idPrefix() + message.Get("message_id").String()
}

func (t telegram) idPrefix() string {
	bot, _, _ := strings.Cut(t.TelegramToken, ":")
	return offers.ID(t.TelegramURL, bot, t.TelegramChat) + "."
}

func (t telegram) replace(ctx context.Context, id string, words message) error {
	number, inThisChat := strings.CutPrefix(id, t.idPrefix())
	if !inThisChat {
		return nil
	}
	parameters := t.content(words)
	parameters["message_id"] = json.Number(number)
	_, err := t.call(ctx, "editMessageText", parameters)
	return err
}

// content puts a request in a block of code, where Telegram keeps its spaces and makes no links. A preview would have Telegram fetch an address.
func (t telegram) content(m message) fields {
	text := html.EscapeString(m.body)
	if m.offer != "" {
		text = "<pre>" + text + "</pre>"
	}
	if m.title != "" {
		text = "<b>" + html.EscapeString(m.title) + "</b>\n" + text
	}
	return fields{"chat_id": t.TelegramChat, "text": text, "parse_mode": "HTML", "link_preview_options": fields{"is_disabled": true}}
}

// call runs a method of the Bot API, and returns its result.
func (t telegram) call(ctx context.Context, method string, parameters fields) (gjson.Result, error) {
	address := strings.TrimRight(cmp.Or(t.TelegramURL, telegramAPI), "/") + "/bot" + t.TelegramToken + "/" + method
	body, _ := json.Marshal(parameters)
	answer, err := web.Post(ctx, address, http.Header{"Content-Type": {"application/json"}}, body)
	switch {
	case errors.Is(err, web.StatusError(http.StatusConflict)):
		err = errors.New("another program reads this bot's messages; give each machine a bot of its own")
	case errors.Is(err, web.StatusError(http.StatusNotFound)), errors.Is(err, web.StatusError(http.StatusUnauthorized)):
		err = errors.New("the bot's token is not known; get it from BotFather, and run: agent-state phone telegram")
	case err == nil && !gjson.Get(answer.Body, "ok").Bool():
		err = errors.New("the server does not speak Telegram's Bot API")
	}
	return gjson.Get(answer.Body, "result"), err
}
