package input

import (
	"errors"
	"testing"

	"tmux-agent-state/core"
)

func TestAPromptIsNotMeantAfterAnInterruptOfTheTurnThatItWaitedFor(t *testing.T) {
	record := func(phase core.Phase, turn int, outcome core.Outcome) core.Record {
		return core.Record{Phase: phase, Ending: core.Ending{Outcome: outcome}, Private: core.Private{Turn: turn, Changed: 10}}
	}
	working, stopped := record(core.PhaseWorking, 1, ""), record(core.PhaseIdle, 1, core.Interrupted)
	relaunched := working
	relaunched.Owner.PID = 7
	for name, c := range map[string]struct {
		first, now core.Record
		heedFrom   core.UnixMicro
		want       error
	}{
		"the turn finished":            {working, record(core.PhaseIdle, 1, core.Done), 0, nil},
		"the turn was interrupted":     {working, stopped, 0, ErrInterrupted},
		"the prompt came later":        {stopped, stopped, 0, nil},
		"a turn that came between was": {stopped, record(core.PhaseIdle, 2, core.Interrupted), 0, ErrInterrupted},
		"a denial ended the turn":      {working, stopped, 11, nil},
		"another launch has the pane":  {working, relaunched, 0, ErrGone},
	} {
		if got := stillMeant(c.first, c.now, c.heedFrom); !errors.Is(got, c.want) {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}
