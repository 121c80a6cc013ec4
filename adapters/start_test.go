package adapters_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"tmux-agent-state/core"
	"tmux-agent-state/core/heartbeat/sim"
)

// atTheStart runs an agent whose hook has told of its start. started runs that hook again, and show draws a screen and returns the pane after a while.
func atTheStart(t *testing.T, agent string, test func(t *testing.T, started func(), show func(screen string, wait time.Duration) core.Pane)) {
	setup := sim.Setup{Agents: shipped, Start: time.Now(), Latency: 5 * time.Millisecond, Home: "/nonexistent"}
	sim.Run(t, setup, func(t *testing.T, world *sim.World) {
		pane, process := world.Open(), core.ProcessID{PID: 100, Start: 1}
		pane.Start(process, agent)
		started := func() {
			pane.Report(core.Report{Claim: core.Claim{State: core.Idle, Quiet: true}, Agent: agent, Owner: process, Reporter: core.FromAgent})
		}
		started()
		test(t, started, func(screen string, wait time.Duration) core.Pane {
			pane.Draw(screen)
			world.Pass(wait)
			return pane.Read()
		})
	})
}

func TestAQuestionAtTheStartIsKnownByWhenItComes(t *testing.T) {
	paths, _ := filepath.Glob("../testdata/*/start/*.txt")
	if len(paths) == 0 {
		t.Fatal("no screens")
	}
	reword := strings.NewReplacer("trust", "allow", "Trust", "Allow", "Sign in", "Log on", "Get started", "Hello there")
	for _, path := range paths {
		agent := filepath.Base(filepath.Dir(filepath.Dir(path)))
		text, _ := os.ReadFile(path)
		_, others := recordedScreens(t, agent+"/plain")
		question, ready := reword.Replace(string(text)), others[0]
		t.Run(agent+"/"+filepath.Base(path), func(t *testing.T) {
			atTheStart(t, agent, func(t *testing.T, started func(), show func(string, time.Duration) core.Pane) {
				show(ready, time.Second)
				if got := show(question, time.Second); got.Phase != core.PhaseStartDialog {
					t.Errorf("at the question it is %q", got.Phase)
				}
				started()
				if got := show(question, 100*time.Millisecond); got.Phase != core.PhaseStartDialog {
					t.Errorf("after a late hook it is %q", got.Phase)
				}
				if got := show(question, 90*time.Second); got.Phase != core.PhaseStartDialog {
					t.Errorf("left at the question it is %q", got.Phase)
				}
				if got := show(ready, time.Second); got.Phase != core.PhaseIdle || got.Turn != 0 || got.Outcome != "" {
					t.Errorf("after the answer it is %q, after %d turns that ended as %q", got.Phase, got.Turn, got.Outcome)
				}
				show(ready, 3*time.Second)
				if got := show(question, time.Second); got.Phase == core.PhaseStartDialog {
					t.Error("a menu that is opened later is taken for a question at the start")
				}
			})
		})
	}
}
