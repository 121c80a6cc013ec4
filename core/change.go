package core

// Change is a pane as it was read, and the record to write on it.
type Change struct {
	Before Pane
	After  Record
}

// Any reports whether there is something to write.
func (c Change) Any() bool { return c.After != c.Before.Record }

// Moved reports whether the state changed.
func (c Change) Moved() bool { return c.After.State != c.Before.State }

// Alerts reports whether the change is due an alert.
func (c Change) Alerts() bool {
	return c.After.Changed != c.Before.Changed && c.After.State != None && c.After.Silence == ""
}

const silenceWatched = "the pane was being watched"

// BlockedInSight reports whether a dialog is open that raised no alert only because the pane was watched.
func (r Record) BlockedInSight() bool { return r.State == Blocked && r.Silence == silenceWatched }

// Now is the time of a decision, and the setting that bears on it.
type Now struct {
	Moment
	QuestionIsBlocked bool
}

// enter moves the record to the state that a claim gives. Every change of
// state passes through here, whoever noticed it.
func (r Record) enter(claim Claim, cause string, watched bool, now Now) Record {
	finished := claim.State == Idle && r.State.Active() && !claim.Quiet
	question := finished && now.QuestionIsBlocked && claim.Question != "" && !watched
	if question {
		claim.State, claim.Message = Blocked, claim.Question
	}
	if claim.State.Active() && claim.State != r.State && (!r.State.Active() || r.Question) {
		r.Began = now.Moment
	}
	r.Message, r.Question = claim.Message, question
	r.HookActive = r.HookActive && claim.State != Idle
	r.UntilSeen = question || claim.State == Blocked && !r.Native && !watched
	if claim.State == r.State {
		return r
	}
	r.State, r.Cause = claim.State, cause
	r.Changed, r.Since = now.Moment, now.Time().Unix()
	r.Unseen = finished && !question && !watched
	switch {
	case claim.Quiet:
		r.Silence = "the change was a quiet one, such as an interrupt, a denial or a start"
	case claim.State != Blocked && !finished:
		r.Silence = "the agent neither became blocked nor finished a turn"
	case watched:
		r.Silence = silenceWatched
	default:
		r.Silence = ""
	}
	return r
}
