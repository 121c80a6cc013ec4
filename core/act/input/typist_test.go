package input

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"tmux-agent-state/core"
)

func anyPane(core.Pane) error { return nil }

func TestAPromptIsPastedOnceAndEntered(t *testing.T) {
	withAgent(t, func(t *testing.T, agent *fakeAgent, hands typist) {
		turn, err := hands.send(t.Context(), "Run the tests\r\n", anyPane)
		if turn != 1 || err != nil || !slices.Equal(agent.prompts, []string{"Run the tests"}) {
			t.Errorf("turn %d, %v; the agent got %q", turn, err, agent.prompts)
		}
	})
}

func TestNothingIsTypedWhereAPromptWouldNotGo(t *testing.T) {
	for want, prepare := range map[string]func(*fakeAgent){
		"holds a draft":    func(a *fakeAgent) { a.box = "half a thought" },
		"a dialog is open": func(a *fakeAgent) { a.ask("Run rm?") },
		"another turn":     func(a *fakeAgent) { a.enter(core.PhaseWorking) },
		"suspended":        func(a *fakeAgent) { a.process = core.Suspended },
		"has gone":         func(a *fakeAgent) { a.process = core.Dead },
		"no input box":     func(a *fakeAgent) { a.Headless = true },
		"inside the pane":  func(a *fakeAgent) { a.Reporter = core.FromRelay },
		"go to a shell":    func(a *fakeAgent) { a.Origin.Via = "ssh" },
	} {
		withAgent(t, func(t *testing.T, agent *fakeAgent, hands typist) {
			prepare(agent)
			_, err := hands.send(t.Context(), "prompt", anyPane)
			if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(agent.box, "prompt") || agent.keys != nil {
				t.Errorf("%s: %v, with the box %q and the keys %q", want, err, agent.box, agent.keys)
			}
		})
	}
}

func TestEnterIsNotPressedOnWhatThePersonHasAdded(t *testing.T) {
	withAgent(t, func(t *testing.T, agent *fakeAgent, hands typist) {
		agent.before = func() {
			if agent.box == "prompt " {
				agent.box += "and mine"
			}
		}
		if _, err := hands.send(t.Context(), "prompt", anyPane); !errors.Is(err, ErrUnconfirmed) || agent.keys != nil {
			t.Errorf("%v, with the keys %q", err, agent.keys)
		}
	})
}

func TestAnEnterThatMadeALineIsPressedAgain(t *testing.T) {
	withAgent(t, func(t *testing.T, agent *fakeAgent, hands typist) {
		agent.onKey = func(string) bool {
			agent.box, agent.onKey = agent.box+"\n", nil
			return true
		}
		if turn, err := hands.send(t.Context(), "prompt", anyPane); turn != 1 || err != nil || len(agent.keys) != 2 {
			t.Errorf("turn %d, %v, with the keys %q", turn, err, agent.keys)
		}
	})
}

func TestACommandMayBeginNoTurn(t *testing.T) {
	withAgent(t, func(t *testing.T, agent *fakeAgent, hands typist) {
		agent.onKey = func(string) bool {
			agent.box = ""
			return true
		}
		if turn, err := hands.send(t.Context(), "/model", anyPane); turn != 0 || err != nil {
			t.Errorf("turn %d, %v", turn, err)
		}
	})
}

func TestAnOptionIsReachedKeyByKey(t *testing.T) {
	withAgent(t, func(t *testing.T, agent *fakeAgent, hands typist) {
		agent.ask("Run make?")
		shown, _ := hands.dialog(t.Context())
		if next, err := hands.choose(t.Context(), shown, 2); next != nil || err != nil || !slices.Equal(agent.answers, []string{"Run make? No"}) {
			t.Errorf("%v; the agent got %q", err, agent.answers)
		}
	})
}

func TestNoKeyAnswersADialogThatTookThePlaceOfTheOneShown(t *testing.T) {
	withAgent(t, func(t *testing.T, agent *fakeAgent, hands typist) {
		agent.ask("Run make?")
		shown, _ := hands.dialog(t.Context())
		agent.onKey = func(string) bool {
			agent.ask("Run rm?")
			return true
		}
		if _, err := hands.choose(t.Context(), shown, 2); !errors.Is(err, ErrChanged) || !slices.Equal(agent.keys, []string{"Down"}) {
			t.Errorf("%v, with the keys %q", err, agent.keys)
		}
	})
}

func TestAnInterruptStopsPressingOnceTheTurnHasEnded(t *testing.T) {
	withAgent(t, func(t *testing.T, agent *fakeAgent, hands typist) {
		agent.enter(core.PhaseWorking)
		agent.onKey = func(string) bool {
			agent.enter(core.PhaseIdle)
			return true
		}
		seen, _ := agent.Capture(t.Context())
		if err := hands.pressUntilStopped(t.Context(), seen, []string{"Escape", "Escape"}); err != nil || len(agent.keys) != 1 {
			t.Errorf("%v, with the keys %q", err, agent.keys)
		}
	})
}

func TestOnlyAWholeRequestCanBeApproved(t *testing.T) {
	const cut, long = "make a…", "make a\nrm \u202e b"
	for name, c := range map[string]struct {
		payloads []string
		want     string
	}{
		"the agent has not told it": {nil, ""},
		"it has told another":       {[]string{"make b"}, ""},
		"two fit the screen":        {[]string{long, "make all"}, ""},
		"one of two fits":           {[]string{"make b", long}, "make a\nrm <U+202E> b"},
	} {
		withAgent(t, func(t *testing.T, agent *fakeAgent, hands typist) {
			agent.ask(cut)
			agent.payloads = c.payloads
			shown, _ := hands.dialog(t.Context())
			_, err := hands.choose(t.Context(), shown, 1)
			if c.want != "" {
				if shown.Request != c.want || err != nil {
					t.Errorf("%s: %q, %v", name, shown.Request, err)
				}
				return
			}
			_, denied := hands.choose(t.Context(), shown, 2)
			if !errors.Is(err, ErrNotWhole) || denied != nil || !slices.Equal(agent.answers, []string{cut + " No"}) {
				t.Errorf("%s: %v, then %v; the agent got %q", name, err, denied, agent.answers)
			}
		})
	}
}

func TestAnAnswerUsesUpTheIDEvenIfTheDialogLooksTheSameAfterwards(t *testing.T) {
	withAgent(t, func(t *testing.T, agent *fakeAgent, hands typist) {
		agent.ask("Run make?")
		agent.onKey = func(string) bool { return true }
		shown, _ := hands.dialog(t.Context())
		_, first := hands.choose(t.Context(), shown, 1)
		_, second := hands.choose(t.Context(), shown, 1)
		if first == nil || !errors.Is(second, ErrChanged) || len(agent.keys) != 1 {
			t.Errorf("%v, then %v, with the keys %q", first, second, agent.keys)
		}
	})
}

func TestAKeyThatComesJustAfterThePersonsAnswerIsTakenBack(t *testing.T) {
	withAgent(t, func(t *testing.T, agent *fakeAgent, hands typist) {
		hands.agents[0].Dialog = func(screen string) (core.Dialog, bool) {
			dialog, found := readFakeDialog(screen)
			if found {
				dialog.Options[0].Keys = []string{"1"}
			}
			return dialog, found
		}
		agent.ask("Run make?")
		shown, _ := hands.dialog(t.Context())
		agent.onKey = func(key string) bool {
			agent.question, agent.box = "", strings.TrimPrefix(key, "BSpace")
			agent.enter(core.PhaseWorking)
			return true
		}
		if _, err := hands.choose(t.Context(), shown, 1); err == nil || !strings.Contains(err.Error(), "too late") || agent.box != "" {
			t.Errorf("%v, and the box holds %q", err, agent.box)
		}
	})
}
