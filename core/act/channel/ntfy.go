package channel

import (
	"context"
	"encoding/base64"
	"errors"
	"net/http"
	"net/url"
	"strings"
	"time"

	"tmux-agent-state/core/decide/alert"
)

// maxNtfyBody stays under the 4,096 bytes from which ntfy makes a message an attachment.
const maxNtfyBody = 4000

// ntfy publishes the alert if the quota has room for one of its kind.
func (d *Delivery) ntfy(ctx context.Context) (string, error) {
	settings := d.Settings.Alerts
	server := hostOf(settings.NtfyURL)
	allowed := false
	withQuota(server, func(q *quota) { allowed = q.allows(shareOf(d.Alert), settings.NtfyDailyLimit, time.Now()) })
	if !allowed {
		return "", errSpared
	}
	how, err := d.publish(ctx)
	switch {
	case err == nil:
		withQuota(server, func(q *quota) { q.count(time.Now()) })
	case errors.Is(err, errTooMany):
		withQuota(server, func(q *quota) { q.Refused = time.Now() })
	}
	return how, err
}

func (d *Delivery) publish(ctx context.Context) (string, error) {
	told := outgoing(d.Alert, d.Settings.Alerts)
	header := http.Header{"Content-Type": {"text/plain; charset=utf-8"}}
	// ntfy decodes RFC 2047 in headers. Even plain ASCII is encoded, or an agent's text that looks encoded would be decoded.
	header.Set("X-Title", "=?UTF-8?B?"+base64.StdEncoding.EncodeToString([]byte(told.Title()))+"?=")
	if told.Event() != alert.Finished && told.Kind != alert.Context {
		header.Set("X-Priority", "high")
	}
	if d.Settings.Alerts.NtfyToken != "" {
		header.Set("Authorization", "Bearer "+d.Settings.Alerts.NtfyToken)
	}
	return post(ctx, d.Settings.Alerts.NtfyURL, header, []byte(told.Body(maxNtfyBody)))
}

func hostOf(address string) string {
	parsed, err := url.Parse(address)
	if err != nil {
		return ""
	}
	return strings.ToLower(parsed.Hostname())
}
