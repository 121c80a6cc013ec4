package core

import (
	"math/rand/v2"
	"testing"
	"time"
)

var (
	agentProcess = ProcessID{PID: 20, Start: 7}
	start        = At(time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC))
)

// story applies seeded random reports and sights to one pane, and shows each change to check.
func story(t *testing.T, check func(t *testing.T, change Change, seen *Observation, now Clock)) {
	for seed := range uint64(300) {
		random := rand.New(rand.NewPCG(seed, 0))
		flip := func(in int) bool { return random.IntN(in) == 0 }
		claim := func() Claim {
			return Claim{State: State(random.IntN(4)), Quiet: flip(4), Question: map[bool]string{true: "Why?"}[flip(3)]}
		}
		pane, now := Pane{ID: "%1", PID: 10}, Clock{UnixMicro: start, QuestionIsBlocked: flip(2)}
		for range 60 {
			now.UnixMicro += UnixMicro(1 + random.IntN(700_000))
			pane.Watched = flip(3)
			var change Change
			var seen *Observation
			if flip(2) {
				report := Report{Claim: claim(), Agent: "a", Owner: agentProcess, Source: []Source{FromAgent, FromScript}[seed%2], DeferToTitle: flip(4)}
				report.At = now.UnixMicro
				change, _ = Apply(pane, report, now)
			} else {
				seen = &Observation{Agent: "a", Process: agentProcess, Evidence: Evidence{Claim: claim(), Tracked: flip(9)}}
				if flip(8) && pane.Owner == agentProcess {
					seen.ProcessStatus, seen.Evidence = ProcessStatus(1+random.IntN(2)), Evidence{}
				}
				change = Reconcile(pane, *seen, now)
			}
			if check(t, change, seen, now); t.Failed() {
				t.Fatalf("seed %d\nbefore %+v\nsight %+v\nafter  %+v", seed, change.Before, seen, change.After)
			}
			pane.Record = change.After
		}
	}
}

func TestAnAlertNeedsARealUnwatchedChange(t *testing.T) {
	alerts := 0
	story(t, func(t *testing.T, c Change, _ *Observation, _ Clock) {
		if c.After.Crashed() && !c.Before.Crashed() && (c.Before.Watched || !c.Before.State.Active() || !c.Alerts()) {
			t.Error("a crash that is none, or a silent one")
		}
		if !c.Alerts() || c.After.Crashed() {
			return
		}
		alerts++
		finished := c.After.State == Idle && (c.Before.State.Active() || c.Before.visited())
		if c.Before.Watched || !c.StateChanged() && !finished || c.After.State != Blocked && !finished {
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
	story(t, func(t *testing.T, c Change, seen *Observation, _ Clock) {
		if c.After.Unseen && (c.After.State != Idle && !c.After.Crashed() || seen != nil && c.Before.Watched) {
			t.Error("wrongly unseen")
		}
	})
}

func TestATurnHasNoOutcomeAndItsEndHasOne(t *testing.T) {
	story(t, func(t *testing.T, c Change, _ *Observation, _ Clock) {
		inTurn := func(r Record) bool { return r.State.Active() && !r.Question }
		switch {
		case inTurn(c.After) && (c.After.Outcome != "" || c.After.Failure):
			t.Error("an outcome in mid-turn")
		case inTurn(c.Before.Record) && c.After.State == Idle && c.After.Cause != ByVisit && c.After.Outcome == "":
			t.Error("an end with no outcome")
		case c.After.State != None && c.After.Turn < c.Before.Turn:
			t.Error("the count of turns went back")
		}
	})
}

func TestSinceFollowsTheState(t *testing.T) {
	story(t, func(t *testing.T, c Change, seen *Observation, now Clock) {
		finishedAfterVisit := seen == nil && c.Before.visited() && c.After.State == Idle && c.After.Last.State == Idle && !c.After.Last.Quiet
		if want := map[bool]UnixMicro{true: now.UnixMicro, false: c.Before.Changed}[c.StateChanged() || finishedAfterVisit]; c.After.State != None && c.After.Changed != want {
			t.Errorf("changed at %d, want %d", c.After.Changed, want)
		}
	})
}

func TestTheProcessStandsAboveAll(t *testing.T) {
	story(t, func(t *testing.T, c Change, seen *Observation, _ Clock) {
		if seen != nil && seen.ProcessStatus != Running && (c.After.State != None || (c.After.Unseen || c.Alerts()) && !c.After.Crashed()) {
			t.Error("a dead or suspended agent shows something")
		}
	})
}

func TestSilenceIsNeverEvidence(t *testing.T) {
	story(t, func(t *testing.T, c Change, seen *Observation, _ Clock) {
		visited := c.Before.UntilSeen && c.Before.Watched
		if seen != nil && seen.ProcessStatus == Running && seen.State == None && c.Before.State != None && c.StateChanged() && !visited {
			t.Error("the state changed with no evidence")
		}
	})
}

func TestSteadyEvidenceWinsAndThenWritesNothing(t *testing.T) {
	story(t, func(t *testing.T, c Change, seen *Observation, now Clock) {
		if seen == nil || seen.ProcessStatus != Running || seen.State == None {
			return
		}
		pane := c.Before
		pane.Record, now.UnixMicro = c.After, now.UnixMicro+UnixMicro(reportGrace.Microseconds())
		pane.Record = Reconcile(pane, *seen, now).After
		if pane.Contradicts(seen.Evidence) {
			t.Errorf("still %v half a second later", pane.State)
		}
		if again := Reconcile(pane, *seen, now); again.Dirty() {
			t.Errorf("the same observation writes again: %+v", again.After)
		}
	})
}

func TestAFreshReportYieldsOnlyToNewerEvidence(t *testing.T) {
	pane := Pane{PID: 10}
	change, _ := Apply(pane, Report{Claim: Claim{State: Blocked, At: start}, Agent: "a", Owner: agentProcess, Source: FromAgent}, Clock{UnixMicro: start})
	pane.Record = change.After
	for written, want := range map[UnixMicro]State{start - 1: Blocked, 0: Blocked, start + 1: Working} {
		seen := Observation{Agent: "a", Process: agentProcess, Evidence: Evidence{Claim: Claim{State: Working, At: written}}}
		if got := Reconcile(pane, seen, Clock{UnixMicro: start + 100_000}).After.State; got != want {
			t.Errorf("evidence written at %d: %v, want %v", written-start, got, want)
		}
	}
}

func TestAReportThatWasOvertakenIsDropped(t *testing.T) {
	pane := Pane{Record: Record{State: Idle, Private: Private{Last: Claim{State: Idle, At: start}}}}
	if change, _ := Apply(pane, Report{Claim: Claim{State: Working, At: start - 1}}, Clock{UnixMicro: start + 1}); change.Dirty() {
		t.Fatalf("it wrote %+v", change.After)
	}
}
