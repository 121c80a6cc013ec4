package core

import "slices"

// Change is a pane as it was read, and the record to write on it.
type Change struct {
	// Number is given when the change is committed. It grows with each change in a server.
	Number int
	Before Pane
	After  Record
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
func (c Change) StateChanged() bool { return c.After.State != c.Before.State }

// Alerts reports whether the change is due an alert.
func (c Change) Alerts() bool {
	return c.After.Changed != c.Before.Changed && c.After.State != None && c.After.NoAlert == ""
}

// BlockedWhileWatched reports whether a dialog is open that raised no alert only because the pane was watched.
func (r Record) BlockedWhileWatched() bool { return r.State == Blocked && r.NoAlert == NoAlertWatched }

// Clock is the time of a decision, and the setting that bears on it.
type Clock struct {
	UnixMicro
	QuestionIsBlocked bool
}

// enter moves the record to the state that a claim gives. Every change of
// state passes through here, whoever noticed it.
func (r Record) enter(claim Claim, cause Cause, watched bool, now Clock) Record {
	finished := claim.State == Idle && r.State.Active() && !claim.Quiet
	question := finished && now.QuestionIsBlocked && claim.Question != "" && !watched
	if question {
		claim.State, claim.Message = Blocked, claim.Question
	}
	if claim.State.Active() && claim.State != r.State && (!r.State.Active() || r.Question) {
		r.Began = now.UnixMicro
	}
	r.Message, r.Question = claim.Message, question
	r.HookActive = r.HookActive && claim.State != Idle
	r.UntilSeen = question || claim.State == Blocked && r.Source != FromAgent && !watched
	if claim.State == r.State {
		return r
	}
	r.State, r.Cause = claim.State, cause
	r.Changed, r.Since = now.UnixMicro, now.Time().Unix()
	r.Unseen = finished && !question && !watched
	switch {
	case claim.Quiet:
		r.NoAlert = NoAlertQuiet
	case claim.State != Blocked && !finished:
		r.NoAlert = NoAlertNeeded
	case watched:
		r.NoAlert = NoAlertWatched
	default:
		r.NoAlert = ""
	}
	return r
}
