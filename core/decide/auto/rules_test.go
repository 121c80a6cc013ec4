package auto

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"tmux-agent-state/core"
	"tmux-agent-state/core/plumbing/config"
)

// night is one agent and the rules, with a clock that moves a second at a time.
type night struct {
	Situation
	settings config.Auto
	now      core.UnixMicro
	draft    bool
	typed    []string
}

const dusk = core.UnixMicro(1e15)

func newNight() *night {
	n := &night{settings: config.Default().Auto, now: dusk}
	n.Pane.Auto, n.Pane.Owner.PID = true, 1
	n.Pane.AutoOrder = core.AutoOrder{At: dusk, Owner: n.Pane.Owner}
	n.begin()
	n.end(core.Ending{Outcome: core.Done})
	return n
}

func (n *night) begin() {
	n.Pane.Phase, n.Pane.Changed, n.Pane.Turn, n.Pane.Ending = core.PhaseWorking, n.now, n.Pane.Turn+1, core.Ending{}
}

func (n *night) end(ending core.Ending) {
	n.Pane.Phase, n.Pane.Changed, n.Pane.Ending = core.PhaseIdle, n.now, ending
}

// tick returns what was typed. A draft refuses it, as the guards of input do.
func (n *night) tick() Action {
	n.now = later(n.now, time.Second)
	plan, before := Decide(n.Situation, n.settings, n.now), n.Pane.AutoState
	n.Pane.AutoOrder = plan.Order
	switch n.Pane.AutoState = plan.State; {
	case plan.Action == Nothing:
	case n.draft:
		n.Pane.AutoState = Settle(plan.State, before, 0, errors.New("a draft"))
		return Nothing
	default:
		n.begin()
		n.Pane.AutoState = Settle(plan.State, before, n.Pane.Turn, nil)
		n.typed = append(n.typed, fmt.Sprint([]string{Compact: "compact ", Continue: "continue "}[plan.Action], n.now.Time().Sub(dusk.Time())))
	}
	return plan.Action
}

// pass lets each turn last a second, and end so.
func (n *night) pass(d time.Duration, outcome core.Outcome) {
	for range int(d.Seconds()) {
		working := n.Pane.State() == core.Working
		if n.tick(); working {
			n.end(core.Ending{Outcome: outcome})
		}
	}
}

func TestWhatIsTypedAndWhen(t *testing.T) {
	full := func(n *night) { n.Pane.Usage = core.Usage{Used: 71, Window: 100} }
	limited := func(resumes bool) func(*night) {
		return func(n *night) {
			n.end(core.Ending{Outcome: core.Limited, ResetsAt: dusk.Time().Add(time.Hour).Unix(), Resumes: resumes})
			n.pass(61*time.Minute, core.Done)
		}
	}
	for name, test := range map[string]struct {
		story func(*night)
		want  []string
	}{
		"it stops at max_turns": {func(n *night) { n.settings.MaxTurns = 2; n.pass(time.Hour, core.Done) }, []string{"continue 10m1s", "continue 20m2s"}},
		"failures wait longer":  {func(n *night) { n.pass(75*time.Minute, core.Failed) }, []string{"continue 10m1s", "continue 30m2s", "continue 1h10m3s"}},
		"an interrupt holds it": {func(n *night) { n.pass(time.Hour, core.Interrupted) }, []string{"continue 10m1s"}},
		"a limit ends":          {limited(false), []string{"continue 1h0m15s"}},
		"the agent resumes":     {limited(true), nil},
		"a full context":        {func(n *night) { full(n); n.pass(12*time.Minute, core.Done) }, []string{"compact 1m1s", "continue 10m1s", "compact 11m2s"}},
		"it compacts first": {func(n *night) {
			full(n)
			n.settings.After = config.Duration(30 * time.Second)
			n.pass(40*time.Second, core.Done)
		}, []string{"compact 31s", "continue 34s"}},
		"a key cancels the rest": {func(n *night) {
			full(n)
			n.settings.After = config.Duration(30 * time.Second)
			n.pass(31*time.Second, core.Done)
			n.LastKey = later(n.now, time.Second)
			n.pass(30*time.Second, core.Done)
		}, []string{"compact 31s"}},
		"a prompt that began no turn": {func(n *night) {
			n.now = later(n.now, time.Hour)
			before := core.AutoState{Since: dusk}
			n.Pane.AutoState = before
			n.Pane.AutoState = Settle(Decide(n.Situation, n.settings, n.now).State, before, 0, nil)
			n.pass(11*time.Minute, core.Done)
		}, []string{"continue 1h10m0s"}},
		"a question holds it": {func(n *night) {
			n.Pane.Asks = true
			n.pass(time.Hour, core.Done)
		}, nil},
		"it ends at its time": {func(n *night) {
			n.Pane.AutoOrder.Until = later(dusk, 15*time.Minute)
			n.pass(time.Hour, core.Ended)
		}, []string{"continue 10m1s"}},
		"it keeps to the first conversation that it sees": {func(n *night) {
			n.Pane.Conversation.ID = "first"
			n.pass(15*time.Minute, core.Done)
			n.Pane.Conversation.ID = "second"
			n.pass(time.Hour, core.Done)
		}, []string{"continue 10m1s"}},
		"another id for a moment does not end it": {func(n *night) {
			for _, id := range []string{"file", "hook", "file"} {
				n.Pane.Conversation.ID = id
				n.tick()
			}
			n.pass(15*time.Minute, core.Done)
		}, []string{"continue 10m1s"}},
		"another title holds it, but not the conversation's own name": {func(n *night) {
			n.pass(time.Minute, core.Done)
			n.Pane.Title, n.Pane.Conversation.Title = "OC | Mend the parser", "Mend the parser"
			n.pass(14*time.Minute, core.Done)
			n.Pane.Title = "OpenCode"
			n.pass(time.Hour, core.Done)
		}, []string{"continue 10m1s"}},
		"a draft holds it": {func(n *night) {
			n.draft = true
			n.pass(20*time.Minute+time.Second, core.Done)
			n.draft = false
			n.pass(2*time.Minute, core.Done)
		}, []string{"continue 21m1s"}},
	} {
		n := newNight()
		if test.story(n); !slices.Equal(n.typed, test.want) {
			t.Errorf("%s: typed %q, want %q", name, n.typed, test.want)
		}
	}
}

func TestInNoOrderOfEventsIsAnythingTypedButAtAnIdleAgentWithAnEmptyBox(t *testing.T) {
	typed := 0
	for seed := range uint64(300) {
		random, n := rand.New(rand.NewPCG(seed, 0)), newNight()
		n.settings.After, n.settings.MaxTurns, n.settings.CompactAbove = config.Duration(5*time.Second), 3, 70*random.IntN(2)
		inARow := 0
		events := []func(){
			n.begin,
			func() { n.Pane.Phase = core.PhaseOf(core.State(random.IntN(int(core.Blocked) + 1))) },
			func() { n.end(core.Ending{Outcome: core.Done}) },
			func() { n.end(core.Ending{Outcome: core.Outcomes[random.IntN(4)], Resumes: random.IntN(4) == 0}) },
			func() { n.LastKey, n.draft, inARow = n.now, random.IntN(3) == 0, 0 },
			func() { n.Unsure = random.IntN(3) == 0 },
			func() {
				n.Pane.Auto, n.Pane.AutoState, inARow = random.IntN(4) > 0, core.AutoState{}, 0
				n.Pane.AutoOrder = core.AutoOrder{At: n.now, Owner: n.Pane.Owner}
			},
		}
		for range 1000 {
			if i := random.IntN(6 * len(events)); i < len(events) {
				events[i]()
			}
			before := *n
			action := n.tick()
			if action == Nothing {
				continue
			}
			if typed++; action == Continue {
				inARow++
			}
			pane := before.Pane
			if !pane.Auto || pane.State() != core.Idle || before.draft || before.Unsure || pane.Outcome == core.Interrupted || pane.Resumes ||
				before.LastKey.Within(5*time.Second, n.now) || inARow > n.settings.MaxTurns {
				t.Fatalf("seed %d: typed (%d in a row) at %+v", seed, inARow, before)
			}
		}
	}
	if typed < 300 {
		t.Errorf("it typed only %d times, so the test shows little", typed)
	}
}
