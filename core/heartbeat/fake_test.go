package heartbeat

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"tmux-agent-state/core"
	"tmux-agent-state/core/decide/alert"
	"tmux-agent-state/core/decide/auto"
	"tmux-agent-state/core/decide/state"
	"tmux-agent-state/core/keep/store"
	"tmux-agent-state/core/plumbing/config"
	"tmux-agent-state/core/plumbing/stream"
)

// world is a tmux server with one agent in pane %1, and a heartbeat that runs on a fake clock.
type world struct {
	t       *testing.T
	began   time.Time
	calls   chan stream.Call
	notices chan string
	arbiter *state.Arbiter

	mutex     sync.Mutex
	config    config.Config
	panes     []core.Pane
	options   map[string]string
	number    int
	file      core.State // what the agent's own file says
	process   core.ProcessStatus
	stalled   bool
	panics    bool
	runs      int // of tmux
	looks     int
	published []string
	alerts    []string
	ended     bool
}

var agentProcess = core.ProcessID{PID: 20, Start: 1}

// inWorld runs a story, beginning with an idle agent that the heartbeat has found.
func inWorld(t *testing.T, settings string, story func(w *world)) {
	t.Setenv("XDG_STATE_HOME", t.TempDir())
	synctest.Test(t, func(t *testing.T) {
		w := &world{
			t: t, calls: make(chan stream.Call, 16), notices: make(chan string, 1),
			panes: []core.Pane{{ID: "%1", PID: 10}}, options: map[string]string{}, file: core.Idle,
		}
		w.config, _ = config.Parse([]byte(settings))
		agent := core.Agent{Sources: func(core.Process, core.Getenv) []core.Source { return []core.Source{fileOf{world: w}} }}
		w.arbiter = state.NewArbiter(agent, core.Process{ProcessID: agentProcess}, nil)
		go func() {
			_ = newHeartbeat(w, w, w.calls).serve(w.notices)
			w.set(func() { w.ended = true })
		}()
		w.pass(time.Minute)
		w.set(func() { w.began, w.published, w.runs, w.looks = time.Now(), nil, 0, 0 })
		story(w)
		w.calls <- stream.Call{Kind: stream.Exit}
		w.pass(time.Minute)
	})
}

func (w *world) set(change func()) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	change()
}

func (w *world) pass(d time.Duration) {
	time.Sleep(d)
	synctest.Wait()
}

// writes has the agent write its file.
func (w *world) writes(state core.State) {
	w.set(func() { w.file = state })
	w.notices <- "%1"
}

// commits is agent-report up to its call of the heartbeat, which it returns.
func (w *world) commits(to core.State) stream.Call {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	now := core.At(time.Now())
	report := core.Report{Claim: core.Claim{State: to, At: now}, Agent: "a", Owner: agentProcess, Reporter: core.FromAgent}
	change, _ := state.Apply(w.panes[0], report, state.Moment{Now: now})
	w.number++
	change.Number, w.panes[0].Record = w.number, change.After
	return stream.Call{Kind: stream.Committed, Changes: []core.Change{change}}
}

func (w *world) reports(state core.State) { w.calls <- w.commits(state) }

func (w *world) want(what string, got *[]string, want ...string) {
	w.t.Helper()
	w.set(func() {
		if !slices.Equal(*got, want) {
			w.t.Errorf("%s: got %q, want %q", what, *got, want)
		}
	})
}

func (w *world) check() error   { return nil }
func (w *world) followed() bool { return false }

func (w *world) settings() (config.Config, bool) { return w.config, false }

func (w *world) update(_ context.Context, decide func(store.Snapshot) store.Edit) (store.Result, error) {
	var result store.Result
	stalled := false
	w.set(func() {
		w.runs++
		stalled, result.Panes = w.stalled, slices.Clone(w.panes)
		result.Globals = store.Globals{Number: w.number, Ledger: w.options[store.LedgerOption], Quiet: w.options[store.QuietOption]}
	})
	if stalled {
		return store.Result{}, errors.New("tmux does not answer")
	}
	edit := decide(result.Snapshot)
	w.mutex.Lock()
	defer w.mutex.Unlock()
	for _, change := range edit.Changes {
		if change.Dirty() {
			w.number++
			change.Number = w.number
			result.Made = append(result.Made, change)
		}
	}
	for _, line := range edit.Lines {
		if command := line[len(line)-1]; command[1] == "-gu" {
			delete(w.options, command[2])
		} else {
			w.options[command[len(command)-2]] = command[len(command)-1]
		}
	}
	w.panes, result.Done = core.After(w.panes, result.Made), true
	return result, nil
}

func (w *world) publish(change core.Change) {
	if change.StateChanged() {
		w.set(func() { w.published = append(w.published, string(change.After.Status())) })
	}
}

func (w *world) deliver(_ context.Context, job alert.Job, _ []string) string {
	w.set(func() {
		w.alerts = append(w.alerts, fmt.Sprintf("%s %s at %.1fs", job.Kind, job.Event(), time.Since(w.began).Seconds()))
	})
	return "Delivered."
}

func (w *world) Follow([]core.Pane) bool                      { return false }
func (w *world) Discover([]core.Pane, func(string) bool)      {}
func (w *world) NeedsPolling(core.Pane) bool                  { return false }
func (w *world) ReadQuestions(context.Context, []core.Change) {}

func (w *world) Has(pane core.Pane) (has bool) {
	w.set(func() { has = w.process != core.Dead || pane.State() != core.None })
	return has
}

func (w *world) Observe(_ context.Context, pane core.Pane, now core.UnixMicro) state.Observation {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if w.looks++; w.panics {
		w.panics = false
		panic("a bad pattern")
	}
	return state.Observation{ProcessStatus: w.process, Agent: "a", Process: agentProcess, Evidence: w.arbiter.Look(pane, now, nil)}
}

func (w *world) costs() (runs, looks int) {
	w.set(func() { runs, looks = w.runs, w.looks })
	return runs, looks
}

func (w *world) option(name string) (value string) {
	w.set(func() { value = w.options[name] })
	return value
}

func (w *world) usage(core.Pane) core.Usage { return core.Usage{} }

func (w *world) autoType(core.Pane, auto.Action) func() (int, error) {
	return func() (int, error) { return 0, errors.New("no box") }
}

func (*world) relay(relayJob) {}

type fileOf struct {
	core.Silent
	world *world
}

func (f fileOf) State(core.View) core.Signal {
	return core.Signal{Claim: core.Claim{State: f.world.file}, Tracks: true}
}
