package input

import (
	"testing"
	"time"

	"tmux-agent-state/core"
)

func TestAFirstQuestionThatFollowsTheBoxIsAwaited(t *testing.T) {
	withAgent(t, func(t *testing.T, agent *fakeAgent, hands typist) {
		hands.agents[0].StartQuestion = core.NewPattern("trust")
		agent.enter(core.PhaseIdle)
		began := time.Now()
		agent.before = func() {
			if time.Since(began) > time.Second {
				agent.enter(core.PhaseStartDialog)
			}
		}
		if err := hands.awaitStart(t.Context()); err != nil || agent.Phase != core.PhaseStartDialog {
			t.Errorf("%v, in the phase %s", err, agent.Phase)
		}
	})
}
