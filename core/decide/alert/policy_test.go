package alert

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"tmux-agent-state/core"
	"tmux-agent-state/core/decide/state"
	"tmux-agent-state/core/plumbing/config"
)

// world plays tmux, the agents and the clock. It asks the policy only when the heartbeat would:
// after a change that is due an alert, after a command, and when the policy's own wait has run out.
type world struct {
	t *testing.T
	Situation
	settings config.Alerts
	now      core.UnixMicro
	wait     time.Duration

	rings    map[change][]core.UnixMicro
	sent     []string
	lastSent core.UnixMicro
	// quiets counts the quiets so far: the summary of each may repeat a change. jumped means that the clock was set.
	quiets int
	jumped bool
}

type change struct {
	pane    string
	changed core.UnixMicro
}

func newWorld(t *testing.T, panes int, settings config.Alerts) *world {
	w := &world{t: t, settings: settings, now: core.At(time.Unix(1_700_000_000, 0)), rings: map[change][]core.UnixMicro{}}
	w.Contradicted = map[string]bool{}
	for i := range panes {
		w.Panes = append(w.Panes, core.Pane{ID: fmt.Sprint("%", i)})
	}
	return w
}

func (w *world) report(i int, to core.State) {
	w.now++
	now := state.Moment{Now: w.now}
	applied, _ := state.Apply(w.Panes[i], core.Report{Claim: core.Claim{State: to, At: w.now}, Reporter: core.FromAgent}, now)
	if w.Panes[i].Record = applied.After; applied.Alerts() {
		w.Announced = map[string]core.UnixMicro{w.Panes[i].ID: applied.After.Changed}
		w.decide()
	}
}

func (w *world) setQuiet(quiet Quiet) {
	w.Quiet = quiet
	if quiet != QuietOff {
		w.quiets++
	}
	w.decide()
}

func (w *world) pass(length time.Duration) {
	for w.wait > 0 && w.wait <= length {
		w.now, length = core.At(w.now.Time().Add(w.wait)), length-w.wait
		w.decide()
	}
	w.now, w.wait = core.At(w.now.Time().Add(length)), max(w.wait-length, 0)
}

func (w *world) decide() {
	plan := Decide(w.Situation, w.settings, w.now)
	w.check(plan.Alert)
	for _, alert := range plan.Alerts() {
		w.sent = append(w.sent, fmt.Sprintf("%s to %q after %s", alert.Kind, alert.To, w.now.Time().Sub(alert.Panes[0].Changed.Time()).Round(time.Second)))
	}
	w.Ledger, w.wait, w.Announced = ParseLedger(plan.Ledger.String()), plan.Wait, nil
	if !plan.Ledger.Quiet {
		w.Quiet = QuietOff
	}
	if again := Decide(w.Situation, w.settings, w.now); len(again.Alert.Panes) > 0 {
		w.t.Fatalf("a second decision would send %+v", again.Alert)
	}
}

// check holds an alert to all that must be true whenever one is sent.
func (w *world) check(alert Alert) {
	require := func(ok bool, fault string) {
		if !ok {
			w.t.Fatalf("%s: %+v", fault, alert)
		}
	}
	if len(alert.Panes) == 0 {
		return
	}
	require(!w.Quiet.On(w.now), "sent while quiet")
	require(!w.lastSent.Within(2*time.Second, w.now), "sent within two seconds of the last")
	require(slices.IsSortedFunc(alert.Panes, func(a, b core.Pane) int {
		return slices.Index(Events, EventOf(a)) - slices.Index(Events, EventOf(b))
	}), "not the most urgent first")
	w.lastSent = w.now
	for _, pane := range alert.Panes {
		require(w.needsPerson(pane) && !w.Contradicted[pane.ID], "sent for a pane that needs nobody")
		require(w.jumped || !pane.Changed.Within(Settle, w.now), "sent before it had settled")
		key, most := change{pane.ID, pane.Changed}, 1
		if pane.State() == core.Blocked {
			most += len(w.settings.RemindAfter)
		}
		w.rings[key] = append(w.rings[key], w.now)
		require(len(w.rings[key]) <= most*(1+w.quiets), "sent twice")
	}
}

func (w *world) needsPerson(pane core.Pane) bool {
	longEnough := !pane.Began.Within(w.settings.MinTurn.Length(), pane.Changed)
	return !pane.Watched && !pane.Muted && (pane.State() == core.Blocked || pane.Unseen && (longEnough || pane.Failure()))
}

// offsets returns how long after a pane's present change each ring for it came.
func (w *world) offsets(i int) string {
	var offsets []time.Duration
	for _, at := range w.rings[change{w.Panes[i].ID, w.Panes[i].Changed}] {
		offsets = append(offsets, at.Time().Sub(w.Panes[i].Changed.Time()).Round(time.Millisecond))
	}
	return fmt.Sprint(offsets)
}

func (w *world) wantRings(i int, want string) {
	w.t.Helper()
	if got := w.offsets(i); got != want {
		w.t.Errorf("pane %d rang after %s, want %s", i, got, want)
	}
}

func TestNeverLostNeverTwice(t *testing.T) {
	for seed := range uint64(300) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			random := rand.New(rand.NewPCG(seed, 0))
			length := func(most time.Duration) time.Duration {
				return time.Duration(1+random.Int64N(most.Milliseconds())) * time.Millisecond
			}
			settings := config.Alerts{
				Cooldown:    []config.Duration{0, config.Duration(5 * time.Second), config.Duration(time.Minute)}[random.IntN(3)],
				MinTurn:     []config.Duration{0, config.Duration(3 * time.Second)}[random.IntN(2)],
				RemindAfter: [][]config.Duration{nil, {config.Duration(time.Second), config.Duration(30 * time.Second)}}[random.IntN(2)],
			}
			w := newWorld(t, 1+random.IntN(6), settings)
			// A change is excused once something has given a reason to drop it.
			excused := map[change]bool{}
			for range 80 {
				i := random.IntN(len(w.Panes))
				pane := &w.Panes[i]
				switch roll := random.IntN(100); {
				case roll < 50:
					w.report(i, []core.State{core.Working, core.Working, core.Blocked, core.Blocked, core.Idle, core.Idle, core.None}[random.IntN(7)])
				case roll < 80:
					w.pass(length(3 * time.Second))
				case roll < 86:
					pane.Watched, pane.Unseen = !pane.Watched && roll < 83, false
				case roll < 89:
					pane.Muted = !pane.Muted && roll < 88
				case roll < 93:
					w.Contradicted[pane.ID] = !w.Contradicted[pane.ID] && roll < 91
				case roll < 97 && seed%2 == 0:
					w.setQuiet([]Quiet{QuietOff, QuietOn, QuietFor(length(time.Minute), w.now)}[random.IntN(3)])
				case roll >= 97 && seed%3 == 0:
					w.now, w.jumped = core.At(w.now.Time().Add(length(48*time.Hour)-24*time.Hour)), true
				}
				if pane.Watched || pane.Muted || w.Contradicted[pane.ID] {
					excused[change{pane.ID, pane.Changed}] = true
				}
			}
			if w.Quiet == QuietOn {
				w.setQuiet(QuietOff)
			}
			w.pass(5 * time.Minute)
			for _, pane := range w.Panes {
				key := change{pane.ID, pane.Changed}
				if w.needsPerson(pane) && !excused[key] && len(w.rings[key]) == 0 {
					t.Errorf("lost: %+v, with %+v", pane, w.Ledger.Panes[pane.ID])
				}
			}
			if w.wait != 0 || w.Quiet != QuietOff {
				t.Errorf("still waiting for %s, with quiet %q", w.wait, w.Quiet)
			}
		})
	}
}

func TestTheFirstAlertGoesAtOnceAndTheRestTogether(t *testing.T) {
	w := newWorld(t, 3, config.Default().Alerts)
	for i := range w.Panes {
		w.report(i, core.Blocked)
		w.pass(500 * time.Millisecond)
	}
	w.pass(time.Minute)
	w.wantRings(0, "[400ms]")
	w.wantRings(1, "[1.9s]")
	w.wantRings(2, "[1.4s]")
}

func TestTheCooldownHoldsARepeatButNotTheFinishAfterADialog(t *testing.T) {
	w := newWorld(t, 1, config.Alerts{Cooldown: config.Duration(time.Minute)})
	w.report(0, core.Blocked)
	w.pass(10 * time.Second)
	w.report(0, core.Idle)
	w.pass(10 * time.Second)
	w.wantRings(0, "[400ms]")
	w.report(0, core.Blocked)
	w.pass(time.Hour)
	w.wantRings(0, "[40.4s]")
}

func TestMinTurnCountsFromTheTurnsStartThroughItsDialogs(t *testing.T) {
	w := newWorld(t, 1, config.Alerts{MinTurn: config.Duration(10 * time.Second)})
	for _, state := range []core.State{core.Working, core.Blocked, core.Working, core.Idle} {
		w.report(0, state)
		w.pass(4 * time.Second)
	}
	w.wantRings(0, "[400ms]")
	w.report(0, core.Working)
	w.pass(9 * time.Second)
	w.report(0, core.Idle)
	w.pass(time.Minute)
	w.wantRings(0, "[]")
}

func TestRemindersCountFromTheAlertAndSkipAWatchedPane(t *testing.T) {
	w := newWorld(t, 1, config.Alerts{RemindAfter: []config.Duration{config.Duration(30 * time.Second), config.Duration(2 * time.Minute), config.Duration(5 * time.Minute)}})
	w.report(0, core.Blocked)
	w.pass(time.Minute)
	w.Panes[0].Watched = true
	w.pass(2 * time.Minute)
	w.Panes[0].Watched = false
	w.pass(time.Hour)
	w.wantRings(0, "[400ms 30.4s 5m0.4s]")
}

func TestADialogThatWasSeenAndLeftOpenGetsItsReminders(t *testing.T) {
	w := newWorld(t, 2, config.Alerts{RemindAfter: []config.Duration{config.Duration(30 * time.Second), config.Duration(2 * time.Minute)}})
	w.Panes[0].Watched = true
	w.report(0, core.Blocked)
	w.report(1, core.Blocked)
	w.Panes[1].Watched = true
	w.pass(10 * time.Second)
	w.Panes[0].Watched, w.Panes[1].Watched = false, false
	w.pass(time.Hour)
	w.wantRings(0, "[30s 2m0s]")
	w.wantRings(1, "[32s 2m2s]")
}

func TestTheSummaryTakesInAChangeFromJustBeforeIt(t *testing.T) {
	w := newWorld(t, 2, config.Alerts{})
	w.setQuiet(QuietOn)
	w.report(0, core.Blocked)
	w.pass(time.Minute)
	w.report(1, core.Blocked)
	w.setQuiet(QuietOff)
	w.pass(time.Minute)
	w.wantRings(0, "[1m0.4s]")
	w.wantRings(1, "[400ms]")
}

func TestAClockThatIsSetBackSilencesNothing(t *testing.T) {
	w := newWorld(t, 1, config.Alerts{Cooldown: config.Duration(time.Hour)})
	w.report(0, core.Blocked)
	w.pass(time.Second)
	w.setQuiet(QuietFor(time.Minute, w.now))
	w.now = core.At(w.now.Time().Add(-24 * time.Hour))
	w.report(0, core.Working)
	w.report(0, core.Blocked)
	w.pass(time.Second)
	w.wantRings(0, "[400ms]")
}

func TestAnAgentThatKeepsDisagreeingIsBelieved(t *testing.T) {
	w := newWorld(t, 2, config.Alerts{})
	w.Contradicted = map[string]bool{"%0": true, "%1": true}
	w.report(0, core.Blocked)
	w.report(1, core.Blocked)
	w.pass(3100 * time.Millisecond)
	w.Contradicted["%0"] = false
	w.pass(time.Minute)
	w.wantRings(0, "[3.2s]")
	w.wantRings(1, "[]")
	if w.wait != 0 {
		t.Errorf("still waiting for %s", w.wait)
	}
}

func TestQuietOutlastsAClockThatIsSetBackALittle(t *testing.T) {
	start := time.Date(2026, 1, 1, 23, 0, 0, 0, time.UTC)
	if !QuietFor(8*time.Hour, core.At(start)).On(core.At(start.Add(-time.Hour))) {
		t.Error("quiet has ended")
	}
}
