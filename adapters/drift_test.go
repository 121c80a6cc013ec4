package adapters_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"tmux-agent-state/core"
	"tmux-agent-state/core/heartbeat/sim"
)

// piPane is a pi whose screen the test draws, and whose extension says only what the test has it say.
type piPane struct {
	*sim.World
	t     *testing.T
	pane  *sim.Pane
	owner core.ProcessID
}

func withPi(t *testing.T, story func(piPane)) {
	sim.Run(t, sim.Setup{Agents: shipped, Home: t.TempDir()}, func(t *testing.T, world *sim.World) {
		p := piPane{World: world, t: t, pane: world.Open()}
		p.draw(" An answer.")
		p.owner = p.pane.Start(core.ProcessID{}, "pi")
		story(p)
	})
}

func (p piPane) draw(last string) {
	rule := strings.Repeat("─", 40)
	p.pane.Draw(last + "\n" + rule + "\n\n" + rule + "\n~/project\n0.0%/128k model\n")
}

func (p piPane) spin(length time.Duration) {
	frames := []rune("⠋⠙⠹⠸⠼⠴⠦")
	for i := range int(length / (100 * time.Millisecond)) {
		p.draw(" " + string(frames[i%len(frames)]) + " Working...")
		p.Pass(100 * time.Millisecond)
	}
}

func (p piPane) report(state core.State) {
	p.pane.Report(core.Report{Claim: core.Claim{State: state}, Agent: "pi", Owner: p.owner, Reporter: core.FromAgent})
}

func (p piPane) reportedTurn() {
	p.report(core.Working)
	p.spin(2 * time.Second)
	p.report(core.Idle)
	p.spin(2 * time.Second) // its screen lags
	p.draw(" An answer.")
	p.Pass(time.Minute)
}

// silentTurns says of each finished turn whether the hooks were silent through it.
func (p piPane) silentTurns() (silent []bool) {
	for _, stored := range p.Trace().Stored {
		if stored.Value.FinishesTurn() {
			silent = append(silent, stored.Value.HooksWereSilent())
		}
	}
	return silent
}

func TestTheScreenStandsInForAPluginThatStaysSilent(t *testing.T) {
	for name, c := range map[string]struct {
		before  func(piPane)
		noticed time.Duration
		silent  []bool
	}{
		"it never loads":            {func(piPane) {}, time.Second, []bool{true, true, false}},
		"it tells only of a start":  {func(p piPane) { p.report(core.Idle) }, time.Second, []bool{true, true, false}},
		"it stops after some turns": {piPane.reportedTurn, 7 * time.Second, []bool{false, true, true, false}},
	} {
		t.Run(name, func(t *testing.T) {
			withPi(t, func(p piPane) {
				c.before(p)
				p.Pass(time.Minute)
				for _, noticed := range []time.Duration{c.noticed, time.Second} {
					p.spin(noticed)
					if got := p.pane.Read().State(); got != core.Working {
						p.t.Fatalf("%v into a turn it is %v", noticed, got)
					}
					p.draw(" An answer.")
					p.Pass(time.Second)
					if got := p.pane.Read(); got.State() != core.Idle || !got.Unseen {
						p.t.Fatalf("a second after the turn it is %v, unseen %v", got.State(), got.Unseen)
					}
					p.Pass(time.Minute)
				}
				p.reportedTurn()
				if got := p.silentTurns(); !slices.Equal(got, c.silent) || len(p.Trace().Alerts) != len(c.silent) {
					p.t.Errorf("silent turns: %v, want %v; %d alerts", got, c.silent, len(p.Trace().Alerts))
				}
			})
		})
	}
}

func TestAPluginThatHasToldOfATurnIsNotPolled(t *testing.T) {
	withPi(t, func(p piPane) {
		p.reportedTurn()
		p.ResetTrace()
		p.Pass(time.Minute)
		if trace := p.Trace(); trace.Runs != 0 || trace.Inspections > 11 {
			p.t.Errorf("in an idle minute: %d runs of tmux, %d reads of the process", trace.Runs, trace.Inspections)
		}
	})
}
