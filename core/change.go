package core

import "slices"

// Change is a pane as it was read, and the record to write on it.
type Change struct {
	// Number is given when the change is committed. It grows with each change in a server.
	Number int
	Before Pane
	After  Record
	// Quit means that the agent has said that the person ended it.
	Quit bool `json:",omitzero"`
}

// Pane returns the pane with the new record.
func (c Change) Pane() Pane {
	pane := c.Before
	pane.Record = c.After
	return pane
}

// After returns the panes as changes leave them.
func After(panes []Pane, changes []Change) []Pane {
	panes = slices.Clone(panes)
	for _, change := range changes {
		if i := slices.IndexFunc(panes, func(pane Pane) bool { return pane.ID == change.Before.ID }); i >= 0 {
			panes[i].Record = change.After
		}
	}
	return panes
}

// Dirty reports whether there is something to write.
func (c Change) Dirty() bool { return c.After != c.Before.Record }

// StateChanged reports whether the pane has another state afterwards.
func (c Change) StateChanged() bool { return c.After.State() != c.Before.State() }

// FinishesTurn reports whether a turn of an agent on this machine has come to its ordinary end.
func (c Change) FinishesTurn() bool {
	return c.Before.Phase.InTurn() && c.After.Phase.TakesPrompt() && c.After.Outcome.IsFinish() && c.After.Reporter == FromAgent && !c.Before.Remote()
}

// HooksWereSilent reports, of a change that FinishesTurn, whether a hook or plugin should have been heard and was not.
// One that has reported before counts only if the screen had to stand in: a file or title also shows commands that fire no hook.
func (c Change) HooksWereSilent() bool {
	return c.Before.TurnUnreported() && c.After.TurnUnreported() && (!c.After.Reported() || c.After.Cause == ByScreen)
}

// Alerts reports whether the change is due an alert.
func (c Change) Alerts() bool {
	return c.After.Changed != c.Before.Changed && c.After.DueAlert()
}

// DueAlert reports whether the record's last change was one to alert for.
func (r Record) DueAlert() bool {
	return r.Changed != 0 && r.NoAlert == "" && (r.State() != None || r.Crashed())
}

// BlockedWhileWatched reports whether a dialog is open that raised no alert only because the pane was watched.
func (r Record) BlockedWhileWatched() bool {
	return r.State() == Blocked && r.NoAlert == NoAlertWatched
}
