// Package outside follows the sessions that agents run with no pane. Each is given a made-up pane, and goes by the same
// rules as any other. It starts no process.
package outside

import (
	"os"
	"path/filepath"
	"slices"

	"tmux-agent-state/core"
	"tmux-agent-state/core/decide/state"
	"tmux-agent-state/core/decide/timing"
	"tmux-agent-state/core/observe/proc"
)

// Set is the sessions in the folders that it knows of. The zero Set knows none.
type Set struct {
	folders  []core.AgentFolder
	sessions []*session
	// news waits for the next look.
	news []core.OutsideNews
}

// kept is the part of a session that outlasts a heartbeat.
type kept struct {
	ID     string
	Folder core.AgentFolder
	Record core.Record
	Silent bool `json:",omitzero"`
}

type session struct {
	kept
	core.Background
	arbiter *state.Arbiter
	// inPane means that a pane or another terminal stands for it.
	inPane bool
	// unsettled means that its record may be about to change, and missed is since when its file has not been readable.
	unsettled bool
	missed    core.UnixMicro
}

// Restore takes up the sessions of a String.
func (s *Set) Restore(text string) {
	for _, one := range core.Unpack[[]kept](text) {
		s.add(one.Folder)
		s.sessions = append(s.sessions, &session{kept: one})
	}
}

// String returns the sessions for an option of tmux. With none, it is "".
func (s *Set) String() string {
	if s.Empty() {
		return ""
	}
	var all []kept
	for _, one := range s.sessions {
		all = append(all, one.kept)
	}
	return core.Pack(all)
}

// AddFolders adds those that the agents use in an environment.
func (s *Set) AddFolders(agents core.Registry, getenv core.Getenv) {
	for _, agent := range agents {
		if agent.Outside != nil {
			s.add(core.AgentFolder{Agent: agent.Name, Path: agent.Folder(getenv)})
		}
	}
}

func (s *Set) add(folder core.AgentFolder) {
	if filepath.IsAbs(folder.Path) && !slices.Contains(s.folders, folder) {
		s.folders = append(s.folders, folder)
	}
}

// Hear takes in news for the next Look.
func (s *Set) Hear(news core.OutsideNews) {
	s.add(news.Folder)
	if news.Report != nil {
		s.news = append(s.news, news)
	}
}

// Look reads the folders, and reports whether anything has changed. panes are the real ones.
func (s *Set) Look(agents core.Registry, panes []core.Pane, moment state.Moment) (changed bool) {
	before := s.sessions
	s.sessions = nil
	for _, folder := range s.folders {
		agent := agents.Find(folder.Agent)
		if agent.Outside == nil {
			continue
		}
		agent.Dialog = nil // there is no screen
		for _, found := range agent.Outside(folder.Path) {
			twice := slices.ContainsFunc(s.sessions, func(one *session) bool { return one.Process == found.Process })
			if found.Spare || twice {
				continue
			}
			one := &session{kept: kept{ID: found.Pane(agent.Name).ID, Folder: folder}}
			if i := slices.IndexFunc(before, func(old *session) bool { return old.is(found) }); i >= 0 {
				one = before[i]
				before = slices.Delete(before, i, i+1)
			}
			changed = one.look(agent, found, panes, s.news, moment) || changed
			s.sessions = append(s.sessions, one)
		}
	}
	s.news = nil
	for _, one := range before { // a file that is being rewritten reads as none
		if one.missed == 0 {
			one.missed = moment.Now
		}
		if one.arbiter != nil && one.missed.Within(timing.Blink, moment.Now) {
			one.unsettled = true
			s.sessions = append(s.sessions, one)
		} else {
			changed = true
		}
	}
	return changed
}

func (s *session) is(found core.Background) bool {
	sameProcess := s.Process == found.Process || s.Record.Owner == found.Process
	return sameProcess && s.kept.ID == found.Pane(s.Folder.Agent).ID
}

func (s *session) look(agent core.Agent, found core.Background, panes []core.Pane, news []core.OutsideNews, moment state.Moment) (changed bool) {
	was, attached := s.pane(), s.Attached
	s.Background, s.missed = found, 0
	if s.arbiter == nil {
		process := core.Process{ProcessID: found.Process}
		s.arbiter = state.NewArbiter(agent, process, proc.EnvOr(process.PID, os.Getenv))
	}
	s.findPane(panes)
	for _, one := range news {
		if one.Report.Owner.PID == found.Process.PID && one.Report.State != core.None {
			report := *one.Report
			report.Agent, report.Owner = agent.Name, found.Process
			change, _ := state.Apply(s.pane(), report, moment) // a refusal leaves the record as it is
			s.Record, s.Silent = change.After, one.Silent
		}
	}
	seen := state.Observation{Agent: agent.Name, Process: found.Process}
	seen.Evidence = s.arbiter.Look(s.pane(), moment.Now, func() core.Screen { return core.Screen{} })
	s.Record = state.Reconcile(s.pane(), seen, moment).After
	s.unsettled = seen.Settling || state.Contradicts(s.Record, seen.Signal)
	s.findPane(panes)
	return s.pane() != was || s.Attached != attached
}

func (s *session) findPane(panes []core.Pane) {
	id := s.Record.Conversation.ID
	s.inPane = s.Held || id != "" && slices.ContainsFunc(panes, func(pane core.Pane) bool {
		return pane.Conversation.ID == id && pane.State() != core.None
	})
}

// pane is watched while a real one stands for the session, so that what happens there is no news afterwards.
func (s *session) pane() core.Pane {
	pane := s.Pane(s.Folder.Agent)
	pane.Record, pane.Watched, pane.Muted = s.Record, s.inPane, s.inPane || s.Silent
	return pane
}

// Empty reports whether there is no session to follow.
func (s *Set) Empty() bool { return len(s.sessions) == 0 }

// All returns every session. Those for which another pane or server alerts are muted.
func (s *Set) All() (panes []core.Pane) {
	for _, one := range s.sessions {
		panes = append(panes, one.pane())
	}
	return panes
}

// Listed returns the sessions for which no pane stands.
func (s *Set) Listed() (panes []core.Pane) {
	for _, pane := range s.All() {
		if !pane.Watched && pane.State() != core.None {
			pane.Muted = false
			panes = append(panes, pane)
		}
	}
	return panes
}

// Unsettled returns the ids of the sessions whose record may be about to change.
func (s *Set) Unsettled() (ids []string) {
	for _, one := range s.sessions {
		if one.unsettled {
			ids = append(ids, one.kept.ID)
		}
	}
	return ids
}

// Folders returns those that have sessions.
func (s *Set) Folders() []core.AgentFolder {
	return slices.DeleteFunc(slices.Clone(s.folders), func(folder core.AgentFolder) bool {
		return !slices.ContainsFunc(s.sessions, func(one *session) bool { return one.Folder == folder })
	})
}

// Attach returns the command that opens a session, or nil if that has ended.
func (s *Set) Attach(id string) []string {
	if i := slices.IndexFunc(s.sessions, func(one *session) bool { return one.kept.ID == id }); i >= 0 {
		return s.sessions[i].Attach()
	}
	return nil
}
