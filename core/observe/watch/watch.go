// Package watch looks at the agents of a server: their processes, and each one's sources.
package watch

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"tmux-agent-state/core"
	"tmux-agent-state/core/decide/state"
	"tmux-agent-state/core/decide/timing"
	"tmux-agent-state/core/observe/proc"
	"tmux-agent-state/core/plumbing/config"
	"tmux-agent-state/tmux"
)

// cacheFor is how long a screen or the list of processes serves, so that looks at several panes share it.
const cacheFor = 40 * time.Millisecond

// Set follows at most one agent process in each pane.
type Set struct {
	machine  Machine
	agents   core.Registry
	settings config.Config
	watchers map[string]*watcher // by pane id
	notifier *notifier           // nil unless Notify was called
	// announced holds the panes whose next change the notifier will tell of.
	announced map[string]bool
}

type watcher struct {
	agent        core.Agent
	process      core.Process
	conversation core.Conversation
	arbiter      *state.Arbiter
	// link takes the place of arbiter if the process is a link, such as ssh, that leads to origin.
	link   *state.Link
	origin core.Origin
	// owned is true once the pane's record has named this process.
	owned bool
	// polled is true if only its screen will tell of the next change.
	polled bool
	// parent is the process's parent when it was last found to be in its pane.
	parent int
	screen screen
}

// New returns a Set that knows these agents.
func New(machine Machine, agents core.Registry) *Set {
	return &Set{
		machine: machine, agents: agents, settings: config.Default(),
		watchers: map[string]*watcher{}, announced: map[string]bool{},
	}
}

// Configure starts afresh with other agents and settings.
func (s *Set) Configure(agents core.Registry, settings config.Config) {
	s.agents, s.settings = agents, settings
	clear(s.watchers)
}

// Once looks at a pane's recorded agent, for as long as its sources take to settle.
func Once(ctx context.Context, server tmux.Server, agents core.Registry, pane core.Pane) state.Observation {
	set := New(ThisMachine(server), agents)
	set.Follow([]core.Pane{pane})
	for {
		seen := set.Observe(ctx, pane, core.At(time.Now()))
		if !seen.Settling || ctx.Err() != nil {
			return seen
		}
		time.Sleep(timing.Recheck)
	}
}

// Follow brings the Set in line with all the server's panes: it watches each recorded owner and forgets what has gone.
// It reports whether a pane has lost its owner, and so may hold an agent that is yet to be found.
func (s *Set) Follow(panes []core.Pane) (vacated bool) {
	watchers := make(map[string]*watcher, len(s.watchers))
	for _, pane := range panes {
		current := s.watchers[pane.ID]
		switch {
		case current != nil && current.process.ProcessID == pane.Owner && (current.agent.Name == pane.Agent || current.link != nil):
			current.owned = true
		case pane.Owner.PID != 0 && (current == nil || current.owned || pane.HasActiveOwner()):
			current = s.owner(pane)
		case current != nil && current.owned && (pane.Record == core.Record{} || pane.Crashed()):
			current, vacated = nil, true
		}
		if current != nil {
			watchers[pane.ID] = current
			current.screen.noteTitle(pane.Title)
		}
	}
	s.watchers = watchers
	if len(s.announced) > len(panes) {
		for id := range s.announced {
			if !slices.ContainsFunc(panes, func(pane core.Pane) bool { return pane.ID == id }) {
				delete(s.announced, id)
				s.notifier.forget(id)
			}
		}
	}
	return vacated
}

func (s *Set) owner(pane core.Pane) *watcher {
	process, _ := s.machine.Inspect(pane.Owner.PID)
	process.ProcessID, process.Args = pane.Owner, s.machine.Args(pane.Owner.PID)
	owner := s.linkWatcher(process, pane.Origin)
	if !pane.Remote() {
		owner = s.newWatcher(s.agents.Find(pane.Agent), process, pane)
	}
	owner.owned = true
	return owner
}

func (s *Set) newWatcher(agent core.Agent, process core.Process, pane core.Pane) *watcher {
	const maxArgs = 2 << 10 // a longer line holds a prompt, and every read of the pane would carry it
	conversation := core.Conversation{ID: agent.Restore.SessionIn(process.Args), Dir: pane.Dir}
	args := strings.ToValidUTF8(strings.Join(process.Args, "\x00"), "")
	// A bare name may be what an agent has written over its command line. The first arguments stay, so leave them to its plugin.
	mayBeOverwritten := agent.Stream != nil && len(process.Args) == 1
	if len(args) <= maxArgs && !mayBeOverwritten {
		conversation.Args = args
	}
	arbiter := state.NewArbiter(agent, process, s.machine.Env(process.PID))
	return &watcher{agent: agent, process: process, conversation: conversation, arbiter: arbiter}
}

// Discover looks for the wanted agents in the panes that no running agent owns.
// One that it finds gets the pane once a source says something.
func (s *Set) Discover(panes []core.Pane, wanted func(agent string) bool) {
	for _, pane := range panes {
		if pane.Dead || pane.HasActiveOwner() {
			continue
		}
		family := s.machine.Family(pane.PID)
		agent, process, found := proc.FindAgent(family, s.agents)
		current := s.watchers[pane.ID]
		if found && wanted(agent.Name) && (current == nil || current.process.ProcessID != process.ProcessID) {
			s.watchers[pane.ID] = s.newWatcher(agent, process, pane)
		} else if !found && wanted("") {
			s.discoverLink(pane, family)
		}
	}
}

// Has reports whether there is anything to watch in a pane.
func (s *Set) Has(pane core.Pane) bool {
	return s.watchers[pane.ID] != nil || pane.Phase != core.PhaseAbsent && !pane.Crashed()
}

// Observe returns what can be seen of a pane's agent now. It starts no process unless a screen is needed and has changed.
func (s *Set) Observe(ctx context.Context, pane core.Pane, now core.UnixMicro) state.Observation {
	seen := s.observe(ctx, pane, now)
	if s.notifier != nil {
		s.announced[pane.ID] = s.notifier.watch(pane.ID, cmp.Or(pane.Owner.PID, seen.Process.PID, pane.PID), seen.File)
	}
	return seen
}

func (s *Set) observe(ctx context.Context, pane core.Pane, now core.UnixMicro) (seen state.Observation) {
	w := s.watchers[pane.ID]
	if w == nil {
		return state.Observation{ProcessStatus: proc.OwnerStatusBy(s.machine.Inspect, pane)}
	}
	owns := w.process.ProcessID == pane.Owner // else the agent has been found, but does not own the pane yet
	status, known := s.status(w, pane, !owns || pane.Reporter == core.FromAgent)
	seen.ProcessStatus = status
	if !owns || !known {
		seen.ProcessStatus = proc.OwnerStatusBy(s.machine.Inspect, pane)
	}
	if !known {
		w.polled = true // what was announced has not been seen
		return seen
	}
	if status != core.Running {
		if !owns {
			delete(s.watchers, pane.ID)
		}
		return seen
	}
	seen.Agent, seen.Process, seen.Start = w.agent.Name, w.process.ProcessID, w.conversation
	if w.link != nil {
		seen = s.observeLink(ctx, w, pane, now, seen.ProcessStatus)
	} else {
		seen.Evidence = w.arbiter.Look(pane, now, func() core.Screen { return s.screen(ctx, pane, now) })
	}
	w.screen.wanted, w.polled = w.screen.asked == now, seen.Polled
	return seen
}

// Env returns a process's environment.
func (s *Set) Env(pid int) core.Getenv { return s.machine.Env(pid) }

// NeedsPolling reports whether nothing will announce a pane's next change, as when the last look needed its screen.
func (s *Set) NeedsPolling(pane core.Pane) bool {
	w := s.watchers[pane.ID]
	return !s.announced[pane.ID] || w != nil && w.polled
}

// status returns the condition of a watcher's process. known is false if that cannot be read just now.
func (s *Set) status(w *watcher, pane core.Pane, mustBeInPane bool) (_ core.ProcessStatus, known bool) {
	process, err := s.machine.Inspect(w.process.PID)
	if err == nil && process.ProcessID != w.process.ProcessID {
		err = proc.ErrGone
	}
	if err == nil && mustBeInPane && process.Parent != w.parent { // an agent whose launcher was killed lives on, with no pane
		err = s.checkInPane(process, pane)
	}
	if err != nil {
		return core.Dead, errors.Is(err, proc.ErrGone)
	}
	if mustBeInPane {
		w.parent = process.Parent
	}
	return core.StatusOf(process, true), true
}

// checkInPane returns proc.ErrGone unless a process is the pane's own, or below that.
func (s *Set) checkInPane(process core.Process, pane core.Pane) error {
	const maxDepth = 64
	for range maxDepth {
		if process.PID == pane.PID {
			return nil
		}
		parent, err := s.machine.Inspect(process.Parent)
		if err != nil {
			return err
		}
		process = parent
	}
	return proc.ErrGone
}
