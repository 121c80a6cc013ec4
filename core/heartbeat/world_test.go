package heartbeat_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"github.com/fsnotify/fsnotify"

	"tmux-agent-state/core"
	"tmux-agent-state/core/heartbeat/sim"
	"tmux-agent-state/core/plumbing/stream"
)

// world is a simulation with one agent, which tells its state in a file.
type world struct {
	*sim.World
	t     *testing.T
	pane  *sim.Pane
	owner core.ProcessID
	file  *stateFile
}

// stateFile is the agent's only source.
type stateFile struct {
	core.Silent
	path   string
	signal atomic.Pointer[core.Signal]
	panics atomic.Bool
}

func (f *stateFile) State(core.View) core.Signal {
	if f.panics.Swap(false) {
		panic("a bad pattern")
	}
	return *f.signal.Load()
}

func (f *stateFile) About(core.View) core.About { return core.About{File: f.path} }

func inWorld(t *testing.T, settings string, story func(w *world)) {
	inSetup(t, sim.Setup{Config: settings}, story)
}

// inSetup runs a story, beginning with an idle agent that the heartbeat has found.
func inSetup(t *testing.T, setup sim.Setup, story func(w *world)) {
	file := &stateFile{path: filepath.Join(t.TempDir(), "state")}
	setup.Agents = core.Registry{{
		Name:    "a",
		Runs:    func(process core.Process) bool { return process.Program() == "a" },
		Sources: func(core.Process, core.Getenv) []core.Source { return []core.Source{file} },
	}}
	sim.Run(t, setup, func(t *testing.T, simulated *sim.World) {
		w := &world{World: simulated, t: t, file: file, pane: simulated.Open()}
		w.writes(core.Idle)
		w.owner = w.pane.Start(core.ProcessID{}, "a")
		w.Pass(time.Minute)
		w.ResetTrace()
		story(w)
	})
}

// writes has the agent write its file.
func (w *world) writes(state core.State) {
	w.file.signal.Store(&core.Signal{Claim: core.Claim{State: state}, Tracks: true})
	w.FileChanged(w.file.path, fsnotify.Write)
}

// commits is the agent's hook up to its call of the heartbeat, which it returns.
func (w *world) commits(claim core.Claim) stream.Call {
	return w.pane.Commit(core.Report{Claim: claim, Agent: "a", Owner: w.owner, Reporter: core.FromAgent})
}

func (w *world) reports(state core.State) { w.Call(w.commits(core.Claim{State: state})) }

// wantChanges checks the changes of state that the followers were told of.
func (w *world) wantChanges(want ...string) {
	w.t.Helper()
	var got []string
	for _, change := range w.Trace().Published {
		if change.Value.StateChanged() {
			got = append(got, string(change.Value.After.Status()))
		}
	}
	if !slices.Equal(got, want) {
		w.t.Errorf("changes: got %q, want %q", got, want)
	}
}

func (w *world) wantAlerts(want ...string) {
	w.t.Helper()
	var got []string
	for _, job := range w.Trace().Alerts {
		got = append(got, fmt.Sprintf("%s %s at %.1fs", job.Value.Kind, job.Value.Event(), job.At.Seconds()))
	}
	if !slices.Equal(got, want) {
		w.t.Errorf("alerts: got %q, want %q", got, want)
	}
}
