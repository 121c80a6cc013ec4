package state

import (
	"math/rand/v2"
	"testing"
	"time"

	. "tmux-agent-state/core"
	"tmux-agent-state/core/decide/timing"
)

var (
	agentProcess = ProcessID{PID: 20, Start: 7}
	otherProcess = ProcessID{PID: 21, Start: 8}
	start        = At(time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC))
)

type dice struct{ *rand.Rand }

func (d dice) oneIn(n int) bool { return d.IntN(n) == 0 }

func (d dice) claim() Claim {
	claim := Claim{State: State(d.IntN(4)), Quiet: d.oneIn(4)}
	if claim.State == Idle {
		claim.Question = []string{"", "", "Why?"}[d.IntN(3)]
		claim.Outcome = []Outcome{"", "", "", Done, Failed, Limited}[d.IntN(6)]
	}
	return claim
}

func (d dice) process() ProcessID {
	if d.oneIn(15) {
		return otherProcess
	}
	return agentProcess
}

// story applies seeded random reports and sights to one pane, and shows each change to check. seen is nil for a report.
func story(t *testing.T, check func(t *testing.T, change Change, seen *Observation, moment Moment)) {
	for seed := range uint64(400) {
		d := dice{rand.New(rand.NewPCG(seed, 0))}
		pane, moment := Pane{ID: "%1", PID: 10}, Moment{Now: start, QuestionIsBlocked: d.oneIn(2)}
		for range 60 {
			moment.Now += UnixMicro(1 + d.IntN(700_000))
			pane.Watched = d.oneIn(3)
			var change Change
			var seen *Observation
			if d.oneIn(2) {
				report := Report{Claim: d.claim(), Agent: "a", Owner: d.process(), SourceDecides: d.oneIn(4)}
				report.At, report.Reporter = moment.Now, []Reporter{FromAgent, FromScript, FromHook}[seed%3]
				change, _ = Apply(pane, report, moment)
			} else {
				seen = &Observation{Agent: "a", Process: d.process()}
				seen.Signal = Signal{Claim: d.claim(), Tracks: d.oneIn(9), Starting: d.oneIn(8)}
				if d.oneIn(8) && pane.Owner == seen.Process {
					seen.ProcessStatus, seen.Signal = ProcessStatus(1+d.IntN(2)), Signal{}
				}
				change = Reconcile(pane, *seen, moment)
			}
			check(t, change, seen, moment)
			if t.Failed() {
				t.Fatalf("seed %d\nbefore %+v\nsight %+v\nafter  %+v", seed, change.Before, seen, change.After)
			}
			pane.Record = change.After
		}
	}
}

func TestTheStoriesReachEveryPhase(t *testing.T) {
	reached := map[Phase]bool{}
	story(t, func(_ *testing.T, c Change, _ *Observation, _ Moment) { reached[c.After.Phase] = true })
	if len(reached) != 10 {
		t.Errorf("only %v", reached)
	}
}

func TestAnAlertNeedsARealUnwatchedChange(t *testing.T) {
	alerts := 0
	story(t, func(t *testing.T, c Change, _ *Observation, _ Moment) {
		if c.After.Crashed() && !c.Before.Crashed() && (c.Before.Watched || !c.Before.Phase.InTurn() || !c.Alerts()) {
			t.Error("a crash that is none, or a silent one")
		}
		if !c.Alerts() || c.After.Crashed() {
			return
		}
		alerts++
		finished := c.After.State() == Idle && c.After.Outcome != ""
		if c.Before.Watched || c.After.State() != Blocked && !finished {
			t.Error("an alert that is not due")
		}
		if finished && !c.After.Unseen {
			t.Error("a finish that alerts is not marked unseen")
		}
	})
	if alerts == 0 {
		t.Fatal("no story raised an alert")
	}
}

func TestOnlyAnUnwatchedIdlePaneIsUnseen(t *testing.T) {
	story(t, func(t *testing.T, c Change, seen *Observation, _ Moment) {
		if c.After.Unseen && (c.After.State() != Idle && !c.After.Crashed() || seen != nil && c.Before.Watched) {
			t.Error("wrongly unseen")
		}
	})
}

func TestATurnHasNoOutcomeAndItsEndHasOne(t *testing.T) {
	story(t, func(t *testing.T, c Change, _ *Observation, _ Moment) {
		switch {
		case c.After.Phase.InTurn() && (c.After.Outcome != "" || c.After.Failure()):
			t.Error("an outcome in mid-turn")
		case c.Before.Phase.InTurn() && c.After.Phase == PhaseIdle && c.After.Outcome == "":
			t.Error("an end with no outcome")
		case c.After.State() != None && c.After.Turn < c.Before.Turn:
			t.Error("the count of turns went back")
		}
	})
}

func TestAChangeOfStateHasItsTime(t *testing.T) {
	story(t, func(t *testing.T, c Change, _ *Observation, moment Moment) {
		moved := c.After.Changed != c.Before.Changed
		switch {
		case c.After.Phase == PhaseAbsent:
		case moved && c.After.Changed != moment.Now, !moved && c.StateChanged():
			t.Errorf("changed at %d, and it is %d", c.After.Changed, moment.Now)
		}
	})
}

func TestEachDialogHasAnIDOfItsOwn(t *testing.T) {
	story(t, func(t *testing.T, c Change, _ *Observation, moment Moment) {
		opened := c.After.Phase.HasDialog() && !c.Before.Phase.HasDialog() && c.Before.Phase != PhaseSuspended
		switch {
		case c.After.Phase != PhaseSuspended && c.After.Phase.HasDialog() != (c.After.Dialog != 0):
			t.Error("a dialog with no id, or an id with no dialog")
		case opened && c.After.Dialog < DialogID(moment.Now):
			t.Error("a new dialog has an old id")
		}
	})
}

func TestTheProcessStandsAboveAll(t *testing.T) {
	story(t, func(t *testing.T, c Change, seen *Observation, _ Moment) {
		shows := c.After.State() != None || (c.After.Unseen || c.Alerts()) && !c.After.Crashed()
		if seen != nil && seen.ProcessStatus != Running && shows {
			t.Error("a dead or suspended agent shows something")
		}
	})
}

func TestSuspendingAndResumingChangesNothingThatLasts(t *testing.T) {
	story(t, func(t *testing.T, c Change, _ *Observation, moment Moment) {
		pane := c.Pane()
		pane.Watched = false
		if pane.State() == None {
			return
		}
		for _, status := range []ProcessStatus{Suspended, Running} {
			pane.Record = Reconcile(pane, Observation{Agent: "a", Process: pane.Owner, ProcessStatus: status}, moment).After
		}
		was, is := c.After, pane.Record
		if is.Phase != was.Phase || is.Mark() != was.Mark() || is.Message != was.Message || is.Ending != was.Ending || is.TurnID() != was.TurnID() {
			t.Errorf("it comes back as %+v", is)
		}
	})
}

func TestSilenceIsNeverEvidence(t *testing.T) {
	story(t, func(t *testing.T, c Change, seen *Observation, _ Moment) {
		visited := c.Before.UntilSeen && c.Before.Watched
		if seen != nil && seen.ProcessStatus == Running && seen.State == None && c.Before.State() != None && c.StateChanged() && !visited {
			t.Error("the state changed with no evidence")
		}
	})
}

func TestSteadyEvidenceWinsAndThenWritesNothing(t *testing.T) {
	story(t, func(t *testing.T, c Change, seen *Observation, moment Moment) {
		if seen == nil || seen.ProcessStatus != Running || seen.State == None || c.After.Owner != seen.Process {
			return
		}
		pane := c.Pane()
		moment.Now += UnixMicro(timing.ReportStands.Microseconds())
		pane.Record = Reconcile(pane, *seen, moment).After
		if Contradicts(pane.Record, seen.Signal) {
			t.Errorf("still %v half a second later", pane.Phase)
		}
		if again := Reconcile(pane, *seen, moment); again.Dirty() {
			t.Errorf("the same observation writes again: %+v", again.After)
		}
	})
}
