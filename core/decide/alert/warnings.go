package alert

import (
	"slices"

	"tmux-agent-state/core"
)

// resetSlack is how far apart two resets may lie that are the same: a provider works the time out anew for each answer.
const resetSlack = int64(5 * 60)

// SharedWindow is a window of a plan, and the agents that draw on it.
type SharedWindow struct {
	core.PlanWindow
	Panes []string
}

// warnOfPlans alerts once for each window and period, from 90% on. It waits while every agent on the plan is muted.
func (d *decision) warnOfPlans() {
	told := map[uint64]int64{}
	for key, ends := range d.Ledger.Plans {
		if d.now.Time().Unix() < ends+resetSlack {
			told[key] = ends
		}
	}
	for _, window := range d.Plans {
		key := checksum(window.Key())
		same := told[key] != 0 && (window.ResetsAt == 0 || window.ResetsAt <= told[key]+resetSlack)
		if d.quiet || same || !window.NearlyUsed() || !window.Current(d.now.Time()) {
			continue
		}
		if pane, found := d.firstUnmuted(window.Panes); found {
			told[key] = window.Ends()
			warning := Alert{Kind: Usage, To: d.audience(), Panes: []core.Pane{pane}, Window: window.PlanWindow, At: d.now}
			d.plan.Extra = append(d.plan.Extra, warning)
		}
	}
	if len(told) > 0 {
		d.plan.Ledger.Plans = told
	}
}

func (d *decision) firstUnmuted(ids []string) (core.Pane, bool) {
	for _, pane := range d.Panes {
		if !pane.Muted && slices.Contains(ids, pane.ID) {
			return pane, true
		}
	}
	return core.Pane{}, false
}

// warnOfStall alerts once for each place at which an agent has stood still. It waits while the person is looking at that.
func (d *decision) warnOfStall(pane core.Pane, entry Entry) Entry {
	stall, stalled := d.Stalls[pane.ID]
	switch {
	case !stalled || stall.Changed != pane.Changed || !MayStall(pane, d.now) || stall.Sum == entry.Stalled:
	case d.quiet || pane.Watched && d.holds(d.LastKey, d.settings.AwayAfter.Length()):
	default:
		entry.Stalled = stall.Sum
		if !pane.Muted {
			d.addExtra(Stalled, d.audience(), pane)
		}
	}
	return entry
}

// usageTitle and usageBody are the texts of an alert of the kind Usage.
func (a Alert) usageTitle() string {
	return a.Lang.Textf("%s has used %d%% of its %s limit", name(a.Window.Agent), int(a.Window.Percent), name(a.Window.Name()))
}

func (a Alert) usageBody() string {
	text := a.Lang.Text("It is not known when that resets.")
	if a.Window.ResetsAt != 0 {
		text = a.Lang.Textf("It resets at %s.", a.Window.ResetTime(a.Lang.Textf, a.At.Time()))
	}
	if a.Window.Folder != "" {
		text += " (" + core.SanitizeLine(a.Window.Folder) + ")"
	}
	return text
}
