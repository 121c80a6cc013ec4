package alert

import "tmux-agent-state/core"

// passOn sends the alert that a tmux in the pane has relayed. That tmux has judged whether the agent is watched,
// so only this side's mute, quiet and limits on the rate apply.
func (d *decision) passOn(pane core.Pane, entry Entry) Entry {
	if pane.RelayedAt == entry.Relayed || pane.RelayedAlert.State == core.None {
		return entry
	}
	pane.Record = pane.RelayedAlert.On(pane.Record)
	last := entry.lastAlert(EventOf(pane))
	switch {
	case pane.Muted:
		d.plan.Notes[pane.ID] = sentences[muted]
	case d.quiet:
		d.plan.Notes[pane.ID] = sentences[quieted]
	case d.holds(*last, d.settings.Cooldown.Length()), d.holds(d.Ledger.Sent, mergeWithin):
		return entry
	default:
		*last = d.now
		d.plan.Alert.Panes = append(d.plan.Alert.Panes, pane)
	}
	entry.Relayed = pane.RelayedAt
	return entry
}
