package channel

import (
	"context"
	"encoding/base64"
	"net/http"

	"tmux-agent-state/core/alert"
)

// maxNtfyBody stays under the 4,096 bytes from which ntfy makes a message an attachment.
const maxNtfyBody = 4000

func (d *Delivery) ntfy(ctx context.Context) (string, error) {
	header := http.Header{"Content-Type": {"text/plain; charset=utf-8"}}
	// ntfy decodes RFC 2047 in headers. Even plain ASCII is encoded, or an agent's text that looks encoded would be decoded.
	header.Set("X-Title", "=?UTF-8?B?"+base64.StdEncoding.EncodeToString([]byte(d.Title()))+"?=")
	if d.Event() != alert.Finished && d.Kind != alert.Context {
		header.Set("X-Priority", "high")
	}
	if token := d.Settings.Alerts.NtfyToken; token != "" {
		header.Set("Authorization", "Bearer "+token)
	}
	return post(ctx, d.Settings.Alerts.NtfyURL, header, []byte(d.remote().Body(maxNtfyBody)))
}
