// Package watch looks at the agents of a server: their processes, and each one's authority.
package watch

import (
	"context"
	"slices"
	"time"

	"tmux-agent-state/core"
	"tmux-agent-state/core/proc"
	"tmux-agent-state/tmux"
)

// SettlingBeat is how soon to look again at evidence that is Settling.
const SettlingBeat = 50 * time.Millisecond

// beatLasts is how long a screen or the list of processes serves, so that a beat's several looks share it.
const beatLasts = 40 * time.Millisecond

// Set follows at most one agent process in each pane.
type Set struct {
	server   tmux.Server
	agents   []core.Agent
	watchers map[string]*watcher // by pane id
	tree     proc.Tree
	treeRead core.UnixMicro
}

type watcher struct {
	agent   core.Agent
	process core.Process
	read    func(core.View) core.Evidence
	// owned is true once the pane's record has named this process.
	owned bool
	// parent is the process's parent when it was last found to be in its pane.
	parent int
	screen screen
}

// New returns a Set that knows these agents.
func New(server tmux.Server, agents []core.Agent) *Set {
	return &Set{server: server, agents: agents, watchers: map[string]*watcher{}}
}

// Once looks at a pane's recorded agent, for as long as its authority takes to settle.
func Once(ctx context.Context, server tmux.Server, agents []core.Agent, pane core.Pane) core.Observation {
	set := New(server, agents)
	set.Follow([]core.Pane{pane})
	for {
		seen := set.Look(ctx, pane, core.At(time.Now()))
		if !seen.Settling || ctx.Err() != nil {
			return seen
		}
		time.Sleep(SettlingBeat)
	}
}

// Follow brings the Set in line with all the server's panes: it watches each recorded owner and forgets what has gone.
// It reports whether a pane has lost its owner, and so may hold an agent that is yet to be found.
func (s *Set) Follow(panes []core.Pane) (vacated bool) {
	watchers := make(map[string]*watcher, len(s.watchers))
	for _, pane := range panes {
		current := s.watchers[pane.ID]
		switch {
		case current != nil && current.process.ProcessID == pane.Owner && current.agent.Name == pane.Agent:
			current.owned = true
		case pane.Owner.PID != 0 && (current == nil || current.owned || pane.HasActiveOwner()):
			current = s.owner(pane)
		case current != nil && current.owned && pane.Record == core.Record{}:
			current, vacated = nil, true
		}
		if current != nil {
			watchers[pane.ID] = current
		}
	}
	s.watchers = watchers
	return vacated
}

func (s *Set) owner(pane core.Pane) *watcher {
	process, _ := proc.Read(pane.Owner.PID)
	process.ProcessID, process.Args = pane.Owner, proc.Args(pane.Owner.PID)
	agent := core.Agent{Name: pane.Agent}
	if i := slices.IndexFunc(s.agents, func(a core.Agent) bool { return a.Name == pane.Agent }); i >= 0 {
		agent = s.agents[i]
	}
	owner := newWatcher(agent, process)
	owner.owned = true
	return owner
}

func newWatcher(agent core.Agent, process core.Process) *watcher {
	return &watcher{agent: agent, process: process, read: agent.Reader(process, proc.Env(process.PID))}
}

// Discover looks for the wanted agents in the panes that no running agent owns.
// One that it finds gets the pane once its authority says something.
func (s *Set) Discover(panes []core.Pane, wanted func(agent string) bool) {
	now := core.At(time.Now())
	for _, pane := range panes {
		if pane.Dead || pane.HasActiveOwner() {
			continue
		}
		agent, process, found := s.processes(now).Find(pane.PID, s.agents)
		current := s.watchers[pane.ID]
		if found && wanted(agent.Name) && (current == nil || current.process.ProcessID != process.ProcessID) {
			s.watchers[pane.ID] = newWatcher(agent, process)
		}
	}
}

// processes reads the system's processes at most once a beat.
func (s *Set) processes(now core.UnixMicro) proc.Tree {
	if !s.treeRead.Within(beatLasts, now) {
		s.tree, s.treeRead = proc.ReadTree(), now
	}
	return s.tree
}

// Has reports whether there is anything to watch in a pane.
func (s *Set) Has(pane core.Pane) bool {
	return s.watchers[pane.ID] != nil || pane.State != core.None || pane.Last.State != core.None
}

// Look returns what can be seen of a pane's agent now. It starts no process unless a screen is needed and has changed.
func (s *Set) Look(ctx context.Context, pane core.Pane, now core.UnixMicro) core.Observation {
	w := s.watchers[pane.ID]
	var seen core.Observation
	if w != nil && w.process.ProcessID == pane.Owner {
		seen.ProcessStatus = w.life(pane, pane.Source == core.FromAgent)
	} else {
		seen.ProcessStatus = ownerLife(pane)
		if w != nil && w.life(pane, true) != core.Running {
			delete(s.watchers, pane.ID)
			return seen
		}
	}
	if w == nil || seen.ProcessStatus != core.Running && w.process.ProcessID == pane.Owner {
		return seen
	}
	seen.Agent, seen.Process = w.agent.Name, w.process.ProcessID
	wanted := false
	seen.Evidence = w.read(core.View{Pane: pane, Now: now, Screen: func() core.Screen {
		wanted = true
		return s.screen(ctx, pane, now)
	}})
	w.screen.wanted = wanted
	return seen
}

// ReadsScreen reports whether the last look at a pane needed its screen, whose changes nothing announces.
func (s *Set) ReadsScreen(pane core.Pane) bool {
	w := s.watchers[pane.ID]
	return w != nil && w.screen.wanted
}

func (w *watcher) life(pane core.Pane, mustBeInPane bool) core.ProcessStatus {
	process, alive := proc.Reread(w.process.ProcessID)
	if alive && mustBeInPane && process.Parent != w.parent { // an agent whose launcher was killed lives on, with no pane
		if !slices.ContainsFunc(proc.Ancestors(process.PID), func(p core.Process) bool { return p.PID == pane.PID }) {
			return core.Dead
		}
		w.parent = process.Parent
	}
	return lifeOf(process, alive)
}

func ownerLife(pane core.Pane) core.ProcessStatus {
	if pane.Owner.PID == 0 {
		return lifeOf(proc.Read(pane.PID))
	}
	return lifeOf(proc.Reread(pane.Owner))
}

func lifeOf(process core.Process, alive bool) core.ProcessStatus {
	switch {
	case !alive:
		return core.Dead
	case process.Stopped:
		return core.Suspended
	}
	return core.Running
}
