// Package alert decides when the person is told, and in what words. It is pure:
// the heartbeat feeds it and carries out its plans, and channel reaches the person.
package alert

import (
	"cmp"
	"slices"
	"time"

	"tmux-agent-state/core"
	"tmux-agent-state/core/plumbing/config"
)

const (
	// Settle is how long a change must hold before it is announced.
	Settle = 400 * time.Millisecond
	// mergeWithin is the least time between two alerts. What falls due in it goes out as one.
	mergeWithin = 2 * time.Second
	// While an authority disagrees it is asked again so often, and for so long.
	recheckEvery = 200 * time.Millisecond
	recheckFor   = 8 * time.Second
)

// Situation is all that a decision rests on, but for the settings and the time.
type Situation struct {
	Panes  []core.Pane
	Ledger Ledger
	Quiet  Quiet
	// Contradicted holds the panes whose agent is not running, or shows another state than the record.
	Contradicted map[string]bool
	// LastKey is when a client last had a key. It is zero if none is attached.
	LastKey core.UnixMicro
	// Announced holds changes that were due an alert, and that their panes may have left behind by now.
	Announced map[string]core.UnixMicro
	// Plans are the windows that may be nearly used, and Stalls the agents that have stood still for stalled_after.
	Plans  []SharedWindow
	Stalls map[string]Stall
}

// Plan is what to do now.
type Plan struct {
	// Ledger must be stored before the Alert is sent.
	Ledger Ledger
	// Alert has no Panes if there is nothing to send.
	Alert Alert
	// Extra are the alerts for a person who is away, and the warnings.
	Extra []Alert
	// Notes say what became of an alert, for each pane where that is news.
	Notes map[string]string
	// Wait is when to decide again. It is zero if time alone will bring nothing.
	Wait time.Duration
}

// Decide is the whole policy. Every wait in it ends at once if the clock is set back past its start.
func Decide(situation Situation, settings config.Alerts, now core.UnixMicro) Plan {
	old := situation.Ledger
	d := decision{Situation: situation, settings: settings, now: now, quiet: situation.Quiet.On(now)}
	d.quietEnded = !d.quiet && (old.Quiet || situation.Quiet != "")
	if d.quietEnded { // the summary waits until all that came before it has settled
		d.Ledger.Sent = max(old.Sent, core.At(now.Time().Add(Settle-mergeWithin)))
	}
	d.plan = Plan{Ledger: Ledger{Sent: d.Ledger.Sent, Quiet: d.quiet, Panes: map[string]Entry{}}, Notes: map[string]string{}}
	d.waitFor(situation.Quiet.Left(now))

	fresh, pending := false, false
	for _, pane := range situation.Panes {
		entry := d.warnOfContext(pane, d.push(pane, d.passOn(pane, d.advance(pane))))
		entry = d.warnOfStall(pane, entry)
		if entry != (Entry{}) {
			d.plan.Ledger.Panes[pane.ID] = entry
		}
		if before := old.Panes[pane.ID]; entry.Changed != before.Changed || entry.Status != before.Status {
			d.plan.Notes[pane.ID] = sentences[entry.Status]
			fresh = fresh || entry.Status == sent
		}
		fresh = fresh || entry.Relayed != old.Panes[pane.ID].Relayed
		pending = pending || entry.Status.pending()
	}

	d.warnOfPlans()
	for i := range d.plan.Extra {
		d.arrange(&d.plan.Extra[i])
	}
	summary := !d.quiet && (d.quietEnded || old.Summary)
	if len(d.plan.Alert.Panes) == 0 {
		d.plan.Ledger.Summary = summary && pending
		return d.plan
	}
	d.plan.Ledger.Sent = now
	d.plan.Alert.To = d.audience()
	d.arrange(&d.plan.Alert)
	switch {
	case summary:
		d.plan.Alert.Kind = Summary
	case fresh:
		d.plan.Alert.Kind = Change
	default:
		d.plan.Alert.Kind = Reminder
	}
	return d.plan
}

type decision struct {
	Situation
	settings          config.Alerts
	now               core.UnixMicro
	quiet, quietEnded bool
	plan              Plan
}

// Alerts returns all that there are to send.
func (p Plan) Alerts() []Alert {
	if len(p.Alert.Panes) == 0 {
		return p.Extra
	}
	return append([]Alert{p.Alert}, p.Extra...)
}

// arrange puts the most urgent pane first.
func (d *decision) arrange(alert *Alert) {
	slices.SortStableFunc(alert.Panes, func(a, b core.Pane) int { return slices.Index(Events, EventOf(a)) - slices.Index(Events, EventOf(b)) })
	alert.Sessions = slices.ContainsFunc(d.Panes, func(p core.Pane) bool { return !p.Outside() && p.Session != d.Panes[0].Session })
}

// goesOn reports whether a turn has ended well that auto-continue began, and will follow with another.
func goesOn(pane core.Pane) bool {
	return EventOf(pane) == Finished && pane.AutoTurn() && !pane.AutoState.Last && !pane.AutoAsked()
}

// tooShort reports whether a turn has ended well, and sooner than min_turn.
// One after which auto-continue does not go on is news all the same.
func (d *decision) tooShort(pane core.Pane) bool {
	news := pane.AutoTurn() || pane.AutoAsked()
	return EventOf(pane) == Finished && !news && pane.Began.Within(d.settings.MinTurn.Length(), pane.Changed)
}

// advance returns a pane's entry as it should be now, and adds the pane to the alert if its time has come.
func (d *decision) advance(pane core.Pane) Entry {
	entry := d.Ledger.Panes[pane.ID]
	announced, wasAnnounced := d.Announced[pane.ID]
	switch {
	case d.quietEnded && pane.Changed != 0 && (pane.State() == core.Blocked || pane.Unseen && pane.NoAlert != core.NoAlertQuiet):
		entry = Entry{Full: entry.Full, Stalled: entry.Stalled, Relayed: pane.RelayedAt}.reopen(pane.Changed)
	case pane.Changed != entry.Changed && pane.DueAlert():
		entry = entry.reopen(pane.Changed)
	case entry.Status == continued && pane.Changed == entry.Changed && pane.AutoAsked(): // a slow hook has told of it
		entry = entry.reopen(pane.Changed)
	case pane.Changed != entry.Changed && pane.BlockedWhileWatched() && len(d.settings.RemindAfter) > 0:
		entry = entry.reopen(pane.Changed)
		entry.Status = watched
	case wasAnnounced && announced != entry.Changed && pane.Changed != entry.Changed && announced != pane.Changed:
		entry = entry.reopen(announced)
	}
	if entry.Status.pending() {
		if entry.Status = d.judge(pane, &entry); entry.Status == sent {
			*entry.lastAlert(EventOf(pane)) = d.now
			d.ring(pane, &entry)
			return entry
		}
	}
	if (entry.Status == sent || entry.Status == watched) && entry.Changed == pane.Changed && pane.State() == core.Blocked {
		entry.Reminded = cmp.Or(entry.Reminded, entry.Changed) // seeing the dialog stands for the alert
		return d.remind(pane, entry)
	}
	return entry
}

// judge gives the reasons to drop an alert, then those to hold it.
func (d *decision) judge(pane core.Pane, entry *Entry) Status {
	switch finished := pane.State() == core.Idle || pane.Crashed(); {
	case entry.Changed != pane.Changed || !finished && pane.State() != core.Blocked:
		return movedOn
	case pane.Muted:
		return muted
	case goesOn(pane):
		return continued
	case d.tooShort(pane):
		return short
	case d.holds(pane.Changed, Settle):
		return settling
	case pane.Watched || finished && !pane.Unseen:
		return watched
	case d.quiet:
		return quieted
	case d.holds(*entry.lastAlert(EventOf(pane)), d.settings.Cooldown.Length()):
		return cooling
	}
	return d.clearance(pane, entry)
}

// clearance is the last check, for alerts and reminders alike.
func (d *decision) clearance(pane core.Pane, entry *Entry) Status {
	switch {
	case d.holds(d.Ledger.Sent, mergeWithin):
		return merging
	case !d.Contradicted[pane.ID]:
		return sent
	case entry.Contradicted == 0 || entry.Contradicted > d.now:
		entry.Contradicted = d.now
	case !entry.Contradicted.Within(recheckFor, d.now):
		return overruled
	}
	d.waitFor(recheckEvery)
	return contradicted
}

// remind rings again for a dialog that is still open. A reminder that falls due while the pane is watched or muted is skipped.
func (d *decision) remind(pane core.Pane, entry Entry) Entry {
	if d.quiet || entry.Reminders >= len(d.settings.RemindAfter) || d.holds(entry.Reminded, d.reminderGap(entry.Reminders)) {
		return entry
	}
	if pane.Watched || pane.Muted {
		entry.Reminders++
		d.awaitReminder(&entry)
		return entry
	}
	switch d.clearance(pane, &entry) {
	case sent:
		entry.Reminders++
		d.ring(pane, &entry)
	case overruled:
		entry.Reminders = len(d.settings.RemindAfter)
	}
	return entry
}

func (d *decision) ring(pane core.Pane, entry *Entry) {
	d.plan.Alert.Panes = append(d.plan.Alert.Panes, pane)
	d.plan.Notes[pane.ID] = sentences[sent]
	if d.away() {
		entry.Pushed = pane.Changed
	}
	if pane.State() == core.Blocked {
		d.awaitReminder(entry)
	}
}

func (d *decision) awaitReminder(entry *Entry) {
	entry.Reminded, entry.Contradicted = d.now, 0
	if entry.Reminders < len(d.settings.RemindAfter) {
		d.waitFor(d.reminderGap(entry.Reminders))
	}
}

// reminderGap is the time from the ring before to reminder n. Counting so, a machine that slept through them all rings once.
func (d *decision) reminderGap(n int) time.Duration {
	if n == 0 {
		return d.settings.RemindAfter[0].Length()
	}
	return d.settings.RemindAfter[n].Length() - d.settings.RemindAfter[n-1].Length()
}

// holds reports whether less than length has passed since a moment, and if so asks to decide again when it has.
func (d *decision) holds(since core.UnixMicro, length time.Duration) bool {
	if since == 0 || !since.Within(length, d.now) {
		return false
	}
	d.waitFor(length - d.now.Time().Sub(since.Time()))
	return true
}

func (d *decision) waitFor(wait time.Duration) {
	if wait > 0 && (d.plan.Wait == 0 || wait < d.plan.Wait) {
		d.plan.Wait = wait
	}
}
