// Package sim runs the real heartbeat and the real watch.Set in a made-up world, on the clock of testing/synctest.
// It is for tests. The world has a tmux server with the hooks of agents.conf, processes, screens and notices about files.
// The files themselves are real, so that an agent's own sources can read them.
//
// As outside tests, a heartbeat is started by a call, sleeps until something wakes it, and leaves when it has no work.
// Each step of a story returns once the heartbeat has done all that it can do in that instant.
package sim

import (
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"tmux-agent-state/core"
	"tmux-agent-state/core/decide/alert"
	"tmux-agent-state/core/heartbeat"
	"tmux-agent-state/core/observe/watch"
	"tmux-agent-state/core/plumbing/config"
	"tmux-agent-state/core/plumbing/stream"
)

// Setup is what a World begins with.
type Setup struct {
	Agents core.Registry
	// Config is the text of config.toml.
	Config string
	// Home is the HOME of every process.
	Home string
	// Start is the time at which the story begins, if that matters. It must be after the year 2000.
	Start time.Time
	// Latency lies between the heartbeat's read of tmux and its write. A report in that time wins the race.
	Latency time.Duration
}

// Faults are what is wrong with a World.
type Faults struct {
	// Stalled makes every run of tmux fail, and NoDescriptors every read of a process.
	Stalled, NoDescriptors bool
}

// Trace is what has happened in a World. Its times count from the story's start, or from ResetTrace.
type Trace struct {
	// Stored has each change that tmux took, and Published each that the heartbeat passed on to its followers.
	Stored, Published []Timed[core.Change]
	Alerts            []Timed[alert.Job]
	Log               []error
	// Outside are the sessions with no pane that were last shown.
	Outside []core.Pane
	// Runs counts the heartbeat's runs of tmux, and Races those of its changes that another writer came before.
	Runs, Races int
	// Inspections counts the reads of a process.
	Inspections int
}

// Timed is something that happened, and when.
type Timed[T any] struct {
	At    time.Duration
	Value T
}

// World is one tmux server on one machine.
type World struct {
	setup    Setup
	settings config.Config
	calls    chan stream.Call
	titles   []core.Pattern

	mutex   sync.Mutex
	began   time.Time
	trace   Trace
	faults  Faults
	panes   []*Pane
	opened  int
	options map[string]string
	number  int
	// running is the heartbeat's view of the machine, or nil while there is no heartbeat.
	running *machine
}

// Run tells a story in a new World.
func Run(t *testing.T, setup Setup, story func(*testing.T, *World)) {
	settings, _ := config.Parse([]byte(setup.Config))
	synctest.Test(t, func(t *testing.T) {
		if !setup.Start.IsZero() {
			time.Sleep(time.Until(setup.Start))
		}
		w := &World{
			setup: setup, settings: settings, calls: make(chan stream.Call, 256), titles: titlePatterns(setup.Agents),
			began: time.Now(), options: map[string]string{},
		}
		defer w.end()
		story(t, w)
	})
}

func (w *World) end() {
	w.Pass(w.setup.Latency)
	for w.HasHeartbeat() {
		w.Call(stream.Call{Kind: stream.Exit})
		w.Pass(w.setup.Latency)
	}
}

// Pass lets time go by.
func (w *World) Pass(d time.Duration) {
	time.Sleep(d)
	synctest.Wait()
}

// Call is stream.Send.
func (w *World) Call(call stream.Call) {
	w.locked(func() { w.send(call) })
	synctest.Wait()
}

func (w *World) send(call stream.Call) {
	if w.running != nil {
		w.calls <- call
		return
	}
	w.running = &machine{World: w, exits: map[int]bool{}, folders: map[string]bool{}}
	watchers := watch.New(w.running, nil)
	watchers.Configure(w.setup.Agents, w.settings)
	go func() {
		_ = heartbeat.Serve(server{w}, watchers, call, w.calls) // it fails only when it is told to exit
		w.locked(func() {
			w.running = nil
			if len(w.calls) > 0 { // it came as the heartbeat was leaving
				w.send(<-w.calls)
			}
		})
	}()
}

// HasHeartbeat reports whether a heartbeat runs.
func (w *World) HasHeartbeat() bool {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	return w.running != nil
}

// SetFaults replaces the faults.
func (w *World) SetFaults(faults Faults) { w.locked(func() { w.faults = faults }) }

// Option returns the value that the heartbeat has last given an option, in any scope.
func (w *World) Option(name string) string {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	return w.options[name]
}

// SetOption sets a global option, which wakes nobody.
func (w *World) SetOption(name, value string) { w.locked(func() { w.options[name] = value }) }

// Trace returns what has happened so far.
func (w *World) Trace() Trace {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	return w.trace
}

// ResetTrace forgets what has happened, and counts the time from now.
func (w *World) ResetTrace() { w.locked(func() { w.began, w.trace = time.Now(), Trace{} }) }

func (w *World) locked(work func()) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	work()
}

func (w *World) pane(id string) *Pane {
	if i := slices.IndexFunc(w.panes, func(p *Pane) bool { return p.row.ID == id }); i >= 0 {
		return w.panes[i]
	}
	return nil
}

func timed[T any](w *World, value T) Timed[T] { return Timed[T]{time.Since(w.began), value} }
