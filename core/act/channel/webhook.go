package channel

import (
	"context"
	"net/http"

	"tmux-agent-state/core/plumbing/web"
)

func (d *Delivery) webhook(ctx context.Context) (string, error) {
	body := asJSON(d.Outgoing(d.Settings.Alerts))
	answer, err := web.Post(ctx, d.Settings.Alerts.WebhookURL, http.Header{"Content-Type": {"application/json"}}, body)
	return answer.Status, err
}
