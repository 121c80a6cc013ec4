package phone

import (
	"bufio"
	"cmp"
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"tmux-agent-state/core/decide/alert"
	"tmux-agent-state/core/keep/offers"
	"tmux-agent-state/core/plumbing/config"
	"tmux-agent-state/core/plumbing/web"
)

const (
	// ntfySilence is how long a stream may say nothing. A server sends a line every 45 s.
	ntfySilence = 2 * time.Minute
	// maxNtfyLine is far more than the line of a tap.
	maxNtfyLine = 8 << 10
)

// ntfy publishes to one topic, and its buttons post their tokens to a second.
type ntfy struct{ config.Alerts }

// room has three buttons, since a fourth would lose the message.
func (n ntfy) room() alert.Room {
	switch {
	case !n.HasNtfyButtons():
		return alert.Room{}
	case hostOf(n.NtfyURL) == publicServer:
		// Its push to a phone holds the text, the title and the buttons twice. Past 4,000 bytes the text is cut, and the buttons stay.
		return alert.Room{Bytes: 700, Buttons: 3, InJSON: true}
	}
	return alert.Room{Bytes: 2500, Buttons: 3}
}

func (ntfy) takesWords() bool { return false }

// post gives a message with an offer that offer's id, so that a reminder or a second try takes the place of the first.
func (n ntfy) post(ctx context.Context, m message) (id, how string, err error) {
	header := http.Header{}
	if m.urgent {
		header.Set("X-Priority", "high")
	}
	if m.offer != "" {
		header.Set("X-Sequence-ID", m.offer)
	}
	var actions []map[string]string
	for _, button := range m.buttons {
		actions = append(actions, map[string]string{"action": "http", "label": button.label, "url": n.NtfyReplyURL, "body": button.token})
	}
	if actions != nil {
		text, _ := json.Marshal(actions)
		header.Set("X-Actions", encoded(string(text)))
	}
	how, err = n.publish(ctx, header, m)
	return m.offer, how, err
}

func (n ntfy) replace(ctx context.Context, id string, words message) error {
	header := http.Header{}
	header.Set("X-Priority", "min")
	header.Set("X-Sequence-ID", id)
	_, err := n.publish(ctx, header, words)
	return err
}

// publish sends a message if the quota has room for one of its kind.
func (n ntfy) publish(ctx context.Context, header http.Header, m message) (string, error) {
	server, allowed := hostOf(n.NtfyURL), false
	withQuota(server, func(q *quota) { allowed = q.allows(m.share, n.NtfyDailyLimit, time.Now()) })
	if !allowed {
		return "", ErrSpared
	}
	header.Set("Content-Type", "text/plain; charset=utf-8")
	header.Set("X-Title", encoded(m.title))
	answer, err := web.Post(ctx, n.NtfyURL, n.withToken(header, n.NtfyURL), []byte(m.body))
	switch {
	case err == nil:
		withQuota(server, func(q *quota) { q.count(time.Now()) })
	case errors.Is(err, web.TooMany):
		withQuota(server, func(q *quota) { q.Refused = time.Now() })
	}
	return answer.Status, err
}

// encoded is RFC 2047, which ntfy decodes in headers. Even plain ASCII is encoded, or an agent's text that looks encoded would be decoded.
func encoded(text string) string {
	return "=?UTF-8?B?" + base64.StdEncoding.EncodeToString([]byte(text)) + "?="
}

// withToken adds the access token to a request for the server that it is for.
func (n ntfy) withToken(header http.Header, address string) http.Header {
	if n.NtfyToken != "" && originOf(address) == originOf(n.NtfyURL) {
		header.Set("Authorization", "Bearer "+n.NtfyToken)
	}
	return header
}

// receive goes on from the last message that was read, so a tap that was made meanwhile arrives. If one comes twice, its token is used up.
func (n ntfy) receive(ctx context.Context, to *listener, connected func()) error {
	address, err := url.Parse(n.NtfyReplyURL)
	if err != nil {
		return errors.New("ntfy_reply_url is not a valid URL; correct it in config.toml")
	}
	position, query := offers.Position.Get(offers.Ntfy), address.Query()
	defer func() { offers.Position.Set(offers.Ntfy, position) }()
	query.Set("since", cmp.Or(position, "all"))
	address.RawQuery = query.Encode()

	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	silence := time.AfterFunc(requestTakes, cancel)
	defer silence.Stop()
	stream, err := web.Stream(ctx, address.JoinPath("json").String(), n.withToken(http.Header{}, n.NtfyReplyURL))
	if errors.Is(err, web.StatusError(http.StatusBadRequest)) { // it may be another server, which cannot read the position
		position = ""
	}
	if err != nil {
		return err
	}
	defer stream.Close()
	connected()
	for lines, inLongLine := bufio.NewReaderSize(stream, maxNtfyLine), false; ; {
		silence.Reset(ntfySilence)
		line, goesOn, err := lines.ReadLine()
		if err != nil {
			return errors.New("the connection has ended")
		}
		event := gjson.ParseBytes(line)
		if goesOn || inLongLine {
			to.ignore(offers.Ntfy)
		} else if event.Get("event").Str == "message" {
			position = event.Get("id").Str
			to.tap(offers.Ntfy, event.Get("message").Str, func(string) {})
		}
		inLongLine = goesOn
	}
}

func hostOf(address string) string {
	parsed, err := url.Parse(address)
	if err != nil {
		return ""
	}
	return strings.ToLower(parsed.Hostname())
}

func originOf(address string) string {
	parsed, err := url.Parse(address)
	if err != nil {
		return ""
	}
	return parsed.Scheme + "://" + strings.ToLower(parsed.Host)
}
