package heartbeat

import (
	"slices"
	"time"

	"tmux-agent-state/core"
	"tmux-agent-state/core/keep/offers"
	"tmux-agent-state/core/plumbing/config"
	"tmux-agent-state/tmux"
)

// phoneEvery spaces the checks for the listener, and so its starts if it keeps failing.
const phoneEvery = 3 * time.Second

// phoneKeeper sees that the listener runs while something can be answered from a phone, also after it was killed.
type phoneKeeper struct {
	hasAgent, hasDialog bool
	checked             time.Time
}

func (k *phoneKeeper) see(panes []core.Pane) {
	k.hasAgent = slices.ContainsFunc(panes, func(pane core.Pane) bool { return pane.State() != core.None })
	k.hasDialog = slices.ContainsFunc(panes, func(pane core.Pane) bool { return pane.Phase.HasDialog() })
}

func (k *phoneKeeper) check(server tmux.Server, settings config.Alerts) error {
	telegram, ntfy := settings.HasTelegram() && k.hasAgent, settings.HasNtfyButtons() && k.hasDialog
	if !telegram && !ntfy || time.Since(k.checked) < phoneEvery {
		return nil
	}
	k.checked = time.Now()
	if telegram {
		offers.Enlist(server)
	}
	if offers.Listening.Held() || !telegram && !offers.AnyOpen() {
		return nil
	}
	return offers.StartListener(server)
}
