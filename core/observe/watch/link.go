package watch

import (
	"context"

	"tmux-agent-state/core"
	"tmux-agent-state/core/decide/state"
	"tmux-agent-state/core/observe/proc"
)

// discoverLink watches the link in a pane, such as ssh, if the pane's title or path calls for that.
func (s *Set) discoverLink(pane core.Pane, family []core.Process) {
	if !s.settings.Remote || !s.agents.MayBeRemote(pane.Title, pane.Path) {
		return
	}
	process, origin, found := proc.FindLink(family, s.settings.RemotePrograms)
	if current := s.watchers[pane.ID]; found && (current == nil || current.process.ProcessID != process.ProcessID) {
		s.watchers[pane.ID] = s.linkWatcher(process, origin)
	}
}

func (s *Set) linkWatcher(process core.Process, origin core.Origin) *watcher {
	// A tmux client hands its terminal to its server, and an ssh that shares a connection hands it to the master.
	// Neither writes more than its greeting, however much the screen changes.
	const leastOutput = 32 << 10
	return &watcher{
		process: process, origin: origin, link: &state.Link{Agents: s.agents, Process: process.ProcessID},
		screen: screen{leastOutput: leastOutput},
	}
}

// observeLink looks behind a link that runs. owner is the condition of the pane's recorded owner, which may be another process.
func (s *Set) observeLink(ctx context.Context, w *watcher, pane core.Pane, now core.UnixMicro, owner core.ProcessStatus) state.Observation {
	if !s.settings.Remote {
		return state.Observation{ProcessStatus: core.Dead}
	}
	seen, more := w.link.Look(pane, now, s.screen(ctx, pane, now))
	if !more {
		delete(s.watchers, pane.ID)
	}
	if pane.Owner != w.process.ProcessID {
		seen.ProcessStatus = owner
	}
	seen.Process, seen.Origin = w.process.ProcessID, w.origin
	return seen
}
