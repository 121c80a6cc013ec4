package input

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"tmux-agent-state/core"
	"tmux-agent-state/core/decide/state"
	"tmux-agent-state/core/decide/timing"
)

// race is an agent that asks again and again, with the real rules for its record. The mutex stands for the tmux server.
type race struct {
	sync.Mutex
	random *rand.Rand
	kind   core.Agent
	// hooked says that a hook tells of each dialog before it is drawn. Without one, no two in a row have the same words,
	// and the agent ignores the keys that come at once.
	hooked bool
	pane   core.Pane
	// serial counts the dialogs. words is "" while none is open.
	serial int
	words  string
	opened time.Time

	approved, misplaced int
}

const slowestKey = 100 * time.Millisecond

var raceOwner = core.ProcessID{PID: 7}

func (r *race) pause(longest time.Duration) {
	r.Lock()
	length := time.Duration(r.random.Int64N(int64(longest)))
	r.Unlock()
	time.Sleep(length)
}

func (r *race) screen() string {
	if r.words == "" {
		return "> "
	}
	return r.words + "\n1\nYes\nNo"
}

func (r *race) moment() state.Moment { return state.Moment{Now: core.At(time.Now())} }

// ask opens the next dialog, if none is open.
func (r *race) ask() {
	r.Lock()
	defer r.Unlock()
	if r.words != "" {
		return
	}
	r.serial++
	r.words, r.opened = fmt.Sprint("make ", r.serial), time.Now()
	if r.hooked {
		r.words = fmt.Sprint("make ", r.random.IntN(2))
		claim := core.Claim{State: core.Blocked, Message: r.words, At: r.moment().Now}
		change, _ := state.Apply(r.pane, core.Report{Claim: claim, Agent: "fake", Owner: raceOwner, Reporter: core.FromAgent}, r.moment())
		r.pane = change.Pane()
	}
}

func (r *race) answerInPane() {
	r.Lock()
	defer r.Unlock()
	r.words = ""
}

type raceSource struct {
	core.Silent
	race *race
}

func (s raceSource) State(core.View) core.Signal {
	if s.race.words == "" {
		return core.Signal{Claim: core.Claim{State: core.Working}}
	}
	return core.Signal{Claim: core.Claim{State: core.Blocked}}
}

func (r *race) beat(arbiter *state.Arbiter) {
	r.Lock()
	defer r.Unlock()
	evidence := arbiter.Look(r.pane, r.moment().Now, func() core.Screen { return core.Screen{Text: r.screen()} })
	r.pane = state.Reconcile(r.pane, state.Observation{Agent: "fake", Process: raceOwner, Evidence: evidence}, r.moment()).Pane()
}

// replier is one caller's way to the pane. It knows which dialog it has last captured, and which one it has read.
type replier struct {
	*race
	captured, read int
}

func (p *replier) Capture(context.Context) (Sight, error) {
	p.pause(slowestKey)
	p.Lock()
	defer p.Unlock()
	p.captured = p.serial
	return Sight{Pane: p.pane, Screen: core.Capture{Text: p.screen()}}, nil
}

func (p *replier) Press(_ context.Context, seen Sight, _ string) error {
	p.pause(slowestKey)
	p.Lock()
	defer p.Unlock()
	switch {
	case seen.State() != p.pane.State() || seen.Dialog != p.pane.Dialog:
		return errors.New("the agent's state has changed")
	case p.words == "" || !p.hooked && time.Since(p.opened) < slowestKey:
	case p.serial != p.read:
		p.misplaced++
	default:
		p.approved, p.words = p.approved+1, ""
	}
	return nil
}

func (p *replier) Paste(context.Context, Sight, string) error { return errors.ErrUnsupported }

func (p *replier) Payloads(Sight) []string { return nil }

func (p *replier) Amend(_ context.Context, seen Sight, change func(core.Record, core.UnixMicro) core.Record) error {
	p.pause(slowestKey)
	p.Lock()
	defer p.Unlock()
	if p.pane.Dialog == seen.Dialog && p.pane.Phase.HasDialog() {
		p.pane.Record = change(p.pane.Record, p.moment().Now)
	}
	return nil
}

// readAndApprove takes its time between the two. paneLock is the pane's.
func (p *replier) readAndApprove(paneLock chan struct{}) {
	hands := typist{Screen: p, Records: p, agents: core.Registry{p.kind}}
	shown, err := hands.dialog(context.Background())
	if err != nil {
		return
	}
	p.read = p.captured
	p.pause(2 * time.Second)
	paneLock <- struct{}{}
	_, _ = hands.choose(context.Background(), shown, 1)
	<-paneLock
}

func TestNoApprovalReachesADialogThatItsCallerHasNotSeen(t *testing.T) {
	for seed := range uint64(40) {
		synctest.Test(t, func(t *testing.T) {
			r := &race{random: rand.New(rand.NewPCG(seed, 0)), hooked: seed%2 == 0}
			r.kind = core.Agent{Name: "fake", Dialog: readFakeDialog}
			r.kind.Sources = func(core.Process, core.Getenv) []core.Source { return []core.Source{raceSource{race: r}} }
			arbiter := state.NewArbiter(r.kind, core.Process{ProcessID: raceOwner}, nil)
			var actors sync.WaitGroup
			end := time.Now().Add(5 * time.Minute)
			repeat := func(longestPause time.Duration, act func()) {
				actors.Go(func() {
					for ; time.Now().Before(end); r.pause(longestPause) {
						act()
					}
				})
			}
			paneLock, first, second := make(chan struct{}, 1), &replier{race: r}, &replier{race: r}
			repeat(time.Duration(20+seed*20)*time.Millisecond, r.ask)
			repeat(8*time.Second, r.answerInPane)
			repeat(2*timing.SuspendPoll, func() { r.beat(arbiter) })
			repeat(time.Second, func() { first.readAndApprove(paneLock) })
			repeat(time.Second, func() { second.readAndApprove(paneLock) })
			actors.Wait()
			if r.misplaced > 0 || r.approved < 10 {
				t.Errorf("seed %d: of %d dialogs, %d were approved as meant, and %d unseen", seed, r.serial, r.approved, r.misplaced)
			}
		})
	}
}
