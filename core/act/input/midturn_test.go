package input

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"tmux-agent-state/core"
)

// withBusyAgent runs a story with an agent in its first turn, which keeps what is entered and tells of it by a hook.
func withBusyAgent(t *testing.T, story func(t *testing.T, agent *fakeAgent, hands typist)) {
	withAgent(t, func(t *testing.T, agent *fakeAgent, hands typist) {
		hands.midTurn, hands.agents[0].Typing.Queues = true, true
		agent.Turn = 1
		agent.enter(core.PhaseWorking)
		agent.onKey = func(key string) bool {
			if key != "Enter" || agent.question != "" || agent.TakesPrompt() {
				return false
			}
			agent.prompts, agent.box = append(agent.prompts, strings.TrimSpace(agent.box)), ""
			agent.Report.At = core.At(time.Now())
			return true
		}
		story(t, agent, hands)
	})
}

func TestAPromptJoinsARunningTurn(t *testing.T) {
	withBusyAgent(t, func(t *testing.T, agent *fakeAgent, hands typist) {
		turn, err := hands.send(t.Context(), "Use tabs", anyPane)
		if turn != 1 || err != nil || !slices.Equal(agent.prompts, []string{"Use tabs"}) || len(agent.keys) != 1 {
			t.Errorf("turn %d, %v; the agent got %q by the keys %q", turn, err, agent.prompts, agent.keys)
		}
	})
}

func TestNothingIsTypedIntoATurnWhenInDoubt(t *testing.T) {
	for want, prepare := range map[string]func(*fakeAgent, typist){
		"holds a draft":    func(a *fakeAgent, _ typist) { a.box = "half a thought" },
		"a dialog is open": func(a *fakeAgent, _ typist) { a.ask("Run rm?") },
		"dialog is open":   func(a *fakeAgent, _ typist) { a.question, a.options = "Only drawn so far?", []string{"Yes", "No"} },
		"about to open": func(a *fakeAgent, _ typist) {
			a.before = func() { a.Report = core.Claim{State: core.Blocked, At: core.At(time.Now())} }
		},
		"does not know": func(_ *fakeAgent, hands typist) { hands.agents[0].Typing.Queues = false },
	} {
		withBusyAgent(t, func(t *testing.T, agent *fakeAgent, hands typist) {
			prepare(agent, hands)
			_, err := hands.send(t.Context(), "prompt", anyPane)
			if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(agent.box, "prompt") || agent.keys != nil {
				t.Errorf("%s: %v, with the box %q and the keys %q", want, err, agent.box, agent.keys)
			}
		})
	}
}

func TestACommandIsNotQueued(t *testing.T) {
	withBusyAgent(t, func(t *testing.T, agent *fakeAgent, hands typist) {
		if _, err := hands.send(t.Context(), "/model", anyPane); !errors.Is(err, errCommandMidTurn) || agent.box != "" {
			t.Errorf("%v, with the box %q", err, agent.box)
		}
	})
}

// lastMoment is a Screen in which something happens between the last look and the first key. As tmux does, it then sends none.
type lastMoment struct {
	*fakeAgent
	happen func()
}

func (l *lastMoment) Press(ctx context.Context, seen Sight, key string) error {
	if l.happen == nil {
		return l.fakeAgent.Press(ctx, seen, key)
	}
	l.happen()
	l.happen = nil
	return errors.New(stateChanged)
}

func TestADialogThatOpensAfterThePasteGetsNoKey(t *testing.T) {
	for name, open := range map[string]func(*fakeAgent){
		"in the state":       func(a *fakeAgent) { a.ask("Run rm?") },
		"only on the screen": func(a *fakeAgent) { a.question, a.options = "Run rm?", []string{"Yes", "No"} },
	} {
		withBusyAgent(t, func(t *testing.T, agent *fakeAgent, hands typist) {
			hands.Screen = &lastMoment{agent, func() { open(agent) }}
			if _, err := hands.send(t.Context(), "prompt", anyPane); !errors.Is(err, ErrUnconfirmed) || agent.keys != nil {
				t.Errorf("%s: %v, with the keys %q", name, err, agent.keys)
			}
		})
	}
}

func TestAPromptBeginsATurnIfTheRunningOneEndsBeforeEnter(t *testing.T) {
	withBusyAgent(t, func(t *testing.T, agent *fakeAgent, hands typist) {
		hands.Screen = &lastMoment{agent, func() { agent.enter(core.PhaseIdle) }}
		if turn, err := hands.send(t.Context(), "prompt", anyPane); turn != 2 || err != nil || len(agent.prompts) != 1 {
			t.Errorf("turn %d, %v; the agent got %q", turn, err, agent.prompts)
		}
	})
}

func TestAnEmptiedBoxDoesNotProveThatAPromptWasQueued(t *testing.T) {
	withBusyAgent(t, func(t *testing.T, agent *fakeAgent, hands typist) {
		agent.onKey = func(string) bool {
			agent.box = ""
			return true
		}
		if _, err := hands.send(t.Context(), "prompt", anyPane); !errors.Is(err, ErrUnconfirmed) {
			t.Error(err)
		}
	})
}

func TestOnlyTheLaunchThatWasShownIsAtRest(t *testing.T) {
	withAgent(t, func(t *testing.T, agent *fakeAgent, hands typist) {
		shown := agent.Pane
		if _, err := hands.atRest(t.Context(), shown); err != nil {
			t.Error(err)
		}
		agent.Owner.Start++
		if _, err := hands.atRest(t.Context(), shown); !errors.Is(err, ErrGone) {
			t.Error(err)
		}
	})
}
