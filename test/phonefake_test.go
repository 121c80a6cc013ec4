package test

import (
	"encoding/json"
	"fmt"
	"io"
	"mime"
	"net/http"
	"net/http/httptest"
	"path"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/tidwall/gjson"
)

const pairedChat, strangersChat = 7, 8

// handset is an ntfy server or a Bot API on loopback, and the phone at its other end.
type handset struct {
	t testing.TB
	// settings are the lines of config.toml that lead to it.
	settings string

	mutex sync.Mutex
	// shown has each message and each edit, and inbox all that the phone has sent.
	shown []phoneMessage
	inbox []string
	// arrived is closed and replaced whenever a waiting reader should look again.
	arrived chan struct{}
	// confirmed is how much of the inbox Telegram has forgotten.
	confirmed int
	// readers counts the open connections that wait for the inbox, reads all that there have been, and conflicts Telegram's 409s.
	readers, reads, conflicts int
	// deaf refuses readers, and refusals is how many more messages are refused.
	deaf     bool
	refusals int
}

type phoneMessage struct {
	id, text string
	// tokens are by their button's label.
	tokens map[string]string
}

func newHandset(t testing.TB, serve func(*handset, http.ResponseWriter, *http.Request)) (*handset, string) {
	h := &handset{t: t, arrived: make(chan struct{})}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		h.mutex.Lock()
		defer h.mutex.Unlock()
		serve(h, w, r)
	}))
	t.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	return h, server.URL
}

func ntfyHandset(t testing.TB) *handset {
	h, url := newHandset(t, (*handset).serveNtfy)
	h.settings = fmt.Sprintf("ntfy_url = '%s/alerts'\nntfy_reply_url = '%[1]s/replies'\n", url)
	return h
}

func telegramHandset(t testing.TB) *handset {
	h, url := newHandset(t, (*handset).serveTelegram)
	h.settings = fmt.Sprintf("telegram_url = '%s'\ntelegram_token = '1:made-up'\ntelegram_chat = %d\n", url, pairedChat)
	return h
}

// waitForMore gives up the mutex until something has changed, and reports whether the request still waits.
func (h *handset) waitForMore(r *http.Request) bool {
	arrived := h.arrived
	h.readers++
	h.mutex.Unlock()
	select {
	case <-arrived:
	case <-r.Context().Done():
	}
	h.mutex.Lock()
	h.readers--
	return r.Context().Err() == nil
}

func (h *handset) serveNtfy(w http.ResponseWriter, r *http.Request) {
	switch route := r.Method + " " + r.URL.Path; {
	case route == "POST /alerts" && h.refusals > 0:
		h.refusals--
		w.WriteHeader(http.StatusBadGateway)
	case route == "POST /alerts":
		body, _ := io.ReadAll(r.Body)
		actions, _ := new(mime.WordDecoder).DecodeHeader(r.Header.Get("X-Actions"))
		h.show(r.Header.Get("X-Sequence-ID"), string(body), gjson.Parse(actions), "label", "body")
	case route == "GET /replies/json" && !h.deaf:
		h.reads++
		read, _ := strconv.Atoi(r.URL.Query().Get("since"))
		for waits := true; waits && !h.deaf; waits = h.waitForMore(r) {
			for ; read < len(h.inbox); read++ {
				_ = json.NewEncoder(w).Encode(fields{"id": strconv.Itoa(read + 1), "event": "message", "message": h.inbox[read]})
			}
			_ = http.NewResponseController(w).Flush()
		}
	default:
		w.WriteHeader(http.StatusServiceUnavailable)
	}
}

func (h *handset) serveTelegram(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	asked, result := gjson.ParseBytes(body), "true"
	switch method := path.Base(r.URL.Path); {
	case method == "getUpdates" && h.readers > 0:
		h.conflicts++
		w.WriteHeader(http.StatusConflict)
	case method == "getUpdates":
		h.reads++
		h.confirmed = max(h.confirmed, int(asked.Get("offset").Int())-1)
		for waits := asked.Get("timeout").Int() > 0; waits && h.confirmed == len(h.inbox); {
			waits = h.waitForMore(r)
		}
		result = "[" + strings.Join(h.inbox[h.confirmed:], ",") + "]"
	case method == "answerCallbackQuery":
	case asked.Get("chat_id").Int() != pairedChat:
		h.t.Errorf("%s for another chat: %s", method, body)
	default:
		id := asked.Get("message_id").String()
		if method == "sendMessage" {
			id = strconv.Itoa(len(h.shown) + 1)
		}
		h.show(id, asked.Get("text").Str, asked.Get("reply_markup.inline_keyboard.@flatten"), "text", "callback_data")
		result = `{"message_id":` + id + "}"
	}
	fmt.Fprintf(w, `{"ok":true,"result":%s}`, result)
}

func (h *handset) show(id, text string, buttons gjson.Result, labelKey, tokenKey string) {
	message := phoneMessage{id, text, map[string]string{}}
	for _, button := range buttons.Array() {
		message.tokens[button.Get(labelKey).Str] = button.Get(tokenKey).Str
	}
	h.shown = append(h.shown, message)
}

// change runs work under the mutex, and has the readers look again.
func (h *handset) change(work func()) {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	work()
	close(h.arrived)
	h.arrived = make(chan struct{})
}

// count returns a function that reads one of the handset's counters.
func (h *handset) count(counter *int) func() int {
	return func() int {
		h.mutex.Lock()
		defer h.mutex.Unlock()
		return *counter
	}
}

func (h *handset) messages() []phoneMessage {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	return slices.Clone(h.shown)
}

// await returns the last message or edit that holds some words, once there is one.
func (h *handset) await(words string) (found phoneMessage) {
	h.t.Helper()
	wantText(h.t, "the phone", words, func() (all string) {
		for _, message := range h.messages() {
			if all += message.text + "\n"; strings.Contains(message.text, words) {
				found = message
			}
		}
		return all
	})
	return found
}

// wantReplaced waits until a message shows some words and no button.
func (h *handset) wantReplaced(old phoneMessage, words string) {
	h.t.Helper()
	wantText(h.t, "the message", words, func() (text string) {
		for _, message := range h.messages() {
			if message.id == old.id && len(message.tokens) == 0 {
				text += message.text + "\n"
			}
		}
		return text
	})
}

// post sends texts to ntfy's reply topic.
func (h *handset) post(texts ...string) { h.change(func() { h.inbox = append(h.inbox, texts...) }) }

func (h *handset) update(kind string, content fields) {
	h.change(func() {
		text, _ := json.Marshal(fields{"update_id": len(h.inbox) + 1, kind: content})
		h.inbox = append(h.inbox, string(text))
	})
}

func (h *handset) tap(message phoneMessage, label string) {
	h.t.Helper()
	h.tapAs(pairedChat, message, label)
}

func (h *handset) tapAs(chat int, message phoneMessage, label string) {
	h.t.Helper()
	switch token := message.tokens[label]; {
	case token == "":
		h.t.Fatalf("no button %q on %+v", label, message)
	case strings.HasPrefix(h.settings, "ntfy"):
		h.post(token)
	default:
		h.update("callback_query", fields{"id": "1", "data": token, "from": fields{"id": chat}, "message": fields{"chat": fields{"id": chat, "type": "private"}}})
	}
}

// write sends a text to the bot, as a reply if the message has an id.
func (h *handset) write(chat int, text string, to phoneMessage) {
	written := fields{"message_id": 1000, "text": text, "from": fields{"id": chat}, "chat": fields{"id": chat, "type": "private"}}
	if to.id != "" {
		written["reply_to_message"] = fields{"message_id": json.Number(to.id)}
	}
	h.update("message", written)
}

// pair sends the rig's alerts to a handset. At the end, it checks that the listener leaves with the tmux server.
func (r *rig) pair(h *handset) {
	r.configure("[alerts]\ncooldown = '0s'\nsend_request = true\n" + h.settings)
	r.t.Cleanup(func() {
		defer r.killListeners()
		r.stop()
		eventually(r.t, "listeners", 0, func() int { return len(r.listeners()) })
	})
}

func (r *rig) listeners() (pids []int) {
	for _, process := range r.ours("agent-alert") {
		if slices.Contains(process.Args, "--listen") {
			pids = append(pids, process.PID)
		}
	}
	return pids
}

func (r *rig) killListeners() {
	for _, pid := range r.listeners() {
		_ = syscall.Kill(pid, syscall.SIGKILL) // it may have just left
	}
}

// phoneRig returns a rig whose alerts go to a new handset.
func phoneRig(t testing.TB, kind func(testing.TB) *handset) (*rig, *handset) {
	r, h := newRig(t), kind(t)
	r.pair(h)
	return r, h
}

// ageOffers makes it seem that the phone's messages were last touched a minute ago.
func (r *rig) ageOffers() {
	folder := r.path(".local/state/agent-state/offers")
	for name := range strings.FieldsSeq(r.ok("ls", folder)) {
		text := r.read(folder + "/" + name)
		if touched := gjson.Get(text, "Touched").Str; touched != "" {
			r.write(folder+"/"+name, strings.Replace(text, touched, time.Now().Add(-time.Minute).Format(time.RFC3339), 1))
		}
	}
}
