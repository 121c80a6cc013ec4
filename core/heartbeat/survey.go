package heartbeat

import (
	"context"
	"maps"
	"slices"
	"time"

	"tmux-agent-state/core"
	"tmux-agent-state/core/decide/alert"
	"tmux-agent-state/core/observe/plans"
	"tmux-agent-state/core/observe/watch"
)

const (
	// plansEvery is how often the plans are read while an agent works. They are also read after a turn.
	plansEvery = 30 * time.Second
	// stallLooks is how often an agent is looked at in the time that makes a stall.
	stallLooks = 20
)

// survey looks now and then for what no change of state announces: a plan that is nearly used, and an agent that
// stands still. It rides on the check's wake-up, and has tmux read only when it has news.
type survey struct {
	plansAt, motionAt time.Time
	// turnEnded is the latest change of an agent that was at rest when the plans were read.
	turnEnded  core.UnixMicro
	reader     plans.Reader
	nearlyUsed []alert.SharedWindow
	// movers and stalls are by pane id.
	movers map[string]*mover
	stalls map[string]alert.Stall
}

type mover struct {
	alert.Motion
	// transcript is that of the conversation. Finding it may take a search.
	conversation, transcript string
}

// takeSurvey reports whether there is something new to decide.
func (h *heartbeat) takeSurvey(ctx context.Context) (news bool) {
	panes := h.panes
	if !h.outside.Empty() {
		panes = slices.Concat(panes, h.outside.Listed())
	}
	news = h.surveyPlans(panes)
	return h.surveyMotion(ctx, panes) || news
}

func (h *heartbeat) surveyPlans(panes []core.Pane) (news bool) {
	working, ended := false, core.UnixMicro(0)
	for i := range panes {
		if panes[i].State() == core.Working {
			working = true
		} else {
			ended = max(ended, panes[i].Changed)
		}
	}
	gap := plansEvery
	if ended != h.turnEnded {
		gap = 2 * time.Second
	} else if !working {
		return false
	}
	if time.Since(h.plansAt) < gap {
		return false
	}
	h.plansAt, h.turnEnded = time.Now(), ended
	before := h.nearlyUsed
	h.nearlyUsed = nil
	for _, account := range plans.Accounts(h.system.Agents(), nil, panes, h.watchers.Env) {
		for _, window := range h.reader.Read(time.Now(), account) {
			if !window.NearlyUsed() || !window.Current(time.Now()) {
				continue
			}
			shared := alert.SharedWindow{PlanWindow: window}
			for _, pane := range account.Panes {
				shared.Panes = append(shared.Panes, pane.ID)
			}
			h.nearlyUsed = append(h.nearlyUsed, shared)
		}
	}
	return !slices.EqualFunc(before, h.nearlyUsed, func(a, b alert.SharedWindow) bool {
		return a.Key() == b.Key() && a.ResetsAt == b.ResetsAt && slices.Equal(a.Panes, b.Panes)
	})
}

// surveyMotion captures, in one run of tmux, only the screens of the agents whose files have not moved.
func (h *heartbeat) surveyMotion(ctx context.Context, panes []core.Pane) (news bool) {
	after := h.settings.Alerts.StalledAfter.Length()
	gap, now := after/stallLooks, core.At(time.Now())
	if after == 0 {
		h.movers, h.stalls = nil, nil
	}
	if after == 0 || time.Since(h.motionAt) < gap {
		return false
	}
	h.motionAt = time.Now()
	longestGap := gap + 2*checkEvery
	movers := map[string]*mover{}
	var unmoved []string
	for _, pane := range panes {
		if !alert.MayStall(pane, now) {
			continue
		}
		one := h.moverOf(pane)
		movers[pane.ID] = one
		written := watch.Written(h.system.Agents().Of(pane), one.transcript)
		switch {
		case !one.SeeFiles(pane, written):
		case !pane.Outside():
			unmoved = append(unmoved, pane.ID)
		case written != 0:
			one.SeeScreen("", now, longestGap)
		}
	}
	for id, screen := range h.watchers.Screens(ctx, unmoved) {
		movers[id].SeeScreen(screen.Unwrapped, now, longestGap)
	}
	before := h.stalls
	h.movers, h.stalls = movers, map[string]alert.Stall{}
	for id, one := range movers {
		if stall, stalled := one.Stall(after); stalled {
			h.stalls[id] = stall
		}
	}
	return len(h.stalls) > 0 && !maps.Equal(before, h.stalls)
}

func (h *heartbeat) moverOf(pane core.Pane) *mover {
	one := h.movers[pane.ID]
	if one == nil || one.conversation != pane.Conversation.ID {
		one = &mover{conversation: pane.Conversation.ID}
	}
	if find := h.system.Agents().Of(pane).Transcript; find != nil && one.transcript == "" {
		one.transcript = find(pane, h.watchers.Env(pane.Owner.PID))
	}
	return one
}
