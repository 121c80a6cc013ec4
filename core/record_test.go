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
func story(t *testing.T, check func(t *testing.T, change Change, sight *Sight, now Now)) {
	for seed := range uint64(300) {
		random := rand.New(rand.NewPCG(seed, 0))
		flip := func(in int) bool { return random.IntN(in) == 0 }
		claim := func() Claim {
			return Claim{State: State(random.IntN(4)), Quiet: flip(4), Question: map[bool]string{true: "Why?"}[flip(3)]}
		}
		pane, now := Pane{ID: "%1", PID: 10}, Now{Moment: start, QuestionIsBlocked: flip(2)}
		for range 60 {
			now.Moment += Moment(1 + random.IntN(700_000))
			pane.Watched = flip(3)
			var change Change
			var sight *Sight
			if flip(2) {
				report := Report{Claim: claim(), Agent: "a", Owner: agentProcess, Native: seed%2 == 0, Tentative: flip(4)}
				report.At = now.Moment
				change, _ = Apply(pane, report, now)
			} else {
				sight = &Sight{Agent: "a", Process: agentProcess, Evidence: Evidence{Claim: claim(), Titled: flip(9)}}
				if flip(8) && pane.Owner == agentProcess {
					sight.Life, sight.Evidence = Life(1+random.IntN(2)), Evidence{}
				}
				change = Reconcile(pane, *sight, now)
			}
			if check(t, change, sight, now); t.Failed() {
				t.Fatalf("seed %d\nbefore %+v\nsight %+v\nafter  %+v", seed, change.Before, sight, change.After)
			}
			pane.Record = change.After
		}
	}
}

func TestAnAlertNeedsARealUnwatchedChange(t *testing.T) {
	alerts := 0
	story(t, func(t *testing.T, c Change, _ *Sight, _ Now) {
		if !c.Alerts() {
			return
		}
		alerts++
		finished := c.After.State == Idle && (c.Before.State.Active() || c.Before.visited())
		if c.Before.Watched || !c.Moved() && !finished || c.After.State != Blocked && !finished {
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
	story(t, func(t *testing.T, c Change, sight *Sight, _ Now) {
		if c.After.Unseen && (c.After.State != Idle || sight != nil && c.Before.Watched) {
			t.Error("wrongly unseen")
		}
	})
}

func TestSinceFollowsTheState(t *testing.T) {
	story(t, func(t *testing.T, c Change, sight *Sight, now Now) {
		finishedAfterVisit := sight == nil && c.Before.visited() && c.After.State == Idle && c.After.Last.State == Idle && !c.After.Last.Quiet
		if want := map[bool]Moment{true: now.Moment, false: c.Before.Changed}[c.Moved() || finishedAfterVisit]; c.After.State != None && c.After.Changed != want {
			t.Errorf("changed at %d, want %d", c.After.Changed, want)
		}
	})
}

func TestTheProcessStandsAboveAll(t *testing.T) {
	story(t, func(t *testing.T, c Change, sight *Sight, _ Now) {
		if sight != nil && sight.Life != Running && (c.After.State != None || c.After.Unseen || c.Alerts()) {
			t.Error("a dead or suspended agent shows something")
		}
	})
}

func TestSilenceIsNeverEvidence(t *testing.T) {
	story(t, func(t *testing.T, c Change, sight *Sight, _ Now) {
		visited := c.Before.UntilSeen && c.Before.Watched
		if sight != nil && sight.Life == Running && sight.State == None && c.Before.State != None && c.Moved() && !visited {
			t.Error("the state changed with no evidence")
		}
	})
}

func TestSteadyEvidenceWinsAndThenWritesNothing(t *testing.T) {
	story(t, func(t *testing.T, c Change, sight *Sight, now Now) {
		if sight == nil || sight.Life != Running || sight.State == None {
			return
		}
		pane := c.Before
		pane.Record, now.Moment = c.After, now.Moment+Moment(reportHolds.Microseconds())
		pane.Record = Reconcile(pane, *sight, now).After
		if pane.Contradicts(sight.Evidence) {
			t.Errorf("still %v half a second later", pane.State)
		}
		if again := Reconcile(pane, *sight, now); again.Any() {
			t.Errorf("the same sight writes again: %+v", again.After)
		}
	})
}

func TestAFreshReportYieldsOnlyToNewerEvidence(t *testing.T) {
	pane := Pane{PID: 10}
	change, _ := Apply(pane, Report{Claim: Claim{State: Blocked, At: start}, Agent: "a", Owner: agentProcess, Native: true}, Now{Moment: start})
	pane.Record = change.After
	for written, want := range map[Moment]State{start - 1: Blocked, 0: Blocked, start + 1: Working} {
		sight := Sight{Agent: "a", Process: agentProcess, Evidence: Evidence{Claim: Claim{State: Working, At: written}}}
		if got := Reconcile(pane, sight, Now{Moment: start + 100_000}).After.State; got != want {
			t.Errorf("evidence written at %d: %v, want %v", written-start, got, want)
		}
	}
}

func TestAReportThatWasOvertakenIsDropped(t *testing.T) {
	pane := Pane{Record: Record{State: Idle, Private: Private{Last: Claim{State: Idle, At: start}}}}
	if change, _ := Apply(pane, Report{Claim: Claim{State: Working, At: start - 1}}, Now{Moment: start + 1}); change.Any() {
		t.Fatalf("it wrote %+v", change.After)
	}
}
