package alert

import (
	"slices"
	"time"

	"tmux-agent-state/core"
)

// Audience is which channels an alert is for.
type Audience string

// The audiences. ntfy, Telegram and the webhook are the remote channels.
const (
	// AtDesk is every channel, but for the remote ones that wait until the person is away.
	AtDesk Audience = ""
	// Everywhere is every channel.
	Everywhere Audience = "everywhere"
	// Remote is the remote channels alone, and AwayOnly those of them that AtDesk left out.
	Remote   Audience = "remote"
	AwayOnly Audience = "away"
)

// Local reports whether the channels on this machine are meant.
func (a Audience) Local() bool { return a == AtDesk || a == Everywhere }

// Reaches reports whether a remote channel is meant, given its setting: "always" or "away".
func (a Audience) Reaches(when string) bool {
	if when == "away" {
		return a != AtDesk
	}
	return a != AwayOnly
}

// away reports whether no client has had a key for away_after.
func (d *decision) away() bool { return !d.LastKey.Within(d.settings.AwayAfter.Length(), d.now) }

// push tells the remote channels what they have not heard of, once the person is away.
func (d *decision) push(pane core.Pane, entry Entry) Entry {
	to, remote := Remote, d.settings.RemoteWhens()
	if entry.Changed == pane.Changed && entry.Status == sent {
		to = AwayOnly
	}
	// A key since the end of a turn shows that the person was there for it. A dialog waits all the same.
	waits := pane.State() == core.Blocked || pane.Changed > d.LastKey && (pane.Unseen || pane.NoAlert == core.NoAlertWatched)
	switch {
	case entry.Pushed == pane.Changed || !waits || pane.Muted || d.quiet || entry.Status.pending() || d.tooShort(pane) || goesOn(pane):
	case !pane.DueAlert() && pane.NoAlert != core.NoAlertWatched || !slices.ContainsFunc(remote, to.Reaches):
	case d.holds(d.LastKey, d.settings.AwayAfter.Length()), d.holds(pane.Changed, Settle):
	case d.holds(entry.PushedAt, max(d.settings.Cooldown.Length(), time.Second)):
	default:
		entry.Pushed, entry.PushedAt = pane.Changed, d.now
		d.addExtra(Change, to, pane)
	}
	return entry
}

// warnOfContext alerts once each time that an agent's context passes 90%.
func (d *decision) warnOfContext(pane core.Pane, entry Entry) Entry {
	full := pane.Usage.NearlyFull() && (entry.Full || !d.quiet)
	if full && !entry.Full && !pane.Muted {
		d.addExtra(Context, d.audience(), pane)
	}
	entry.Full = full
	return entry
}

func (d *decision) audience() Audience {
	if d.away() {
		return Everywhere
	}
	return AtDesk
}

func (d *decision) addExtra(kind Kind, to Audience, pane core.Pane) {
	i := slices.IndexFunc(d.plan.Extra, func(a Alert) bool { return a.Kind == kind && a.To == to })
	if i < 0 {
		i, d.plan.Extra = len(d.plan.Extra), append(d.plan.Extra, Alert{Kind: kind, To: to})
	}
	d.plan.Extra[i].Panes = append(d.plan.Extra[i].Panes, pane)
}
