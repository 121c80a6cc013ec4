package heartbeat

import (
	"context"

	"tmux-agent-state/core"
)

// summarize keeps @agent_summary true. A format could not count a pane once when several sessions show it.
func (h *heartbeat) summarize(ctx context.Context) {
	summary := core.Summarize(h.panes)
	if h.summary != nil && *h.summary == summary {
		return
	}
	if h.summary = &summary; h.server.SetSummary(ctx, summary) != nil {
		h.summary = nil
	}
}
