package state

import (
	"tmux-agent-state/core"
	"tmux-agent-state/core/decide/timing"
)

// Link is the Arbiter of whatever is behind one link, such as ssh: a tmux that relays its agents, or an agent that is
// known by its title and screen.
type Link struct {
	Agents  core.Registry
	Process core.ProcessID

	// path is the pane's last relayed path, and relayed when that last changed.
	path     string
	relayed  core.UnixMicro
	arbiters map[string]*Arbiter // by agent
	nothing  core.Debounce
}

// Look returns what is there. more is false once further looks are of no use.
func (l *Link) Look(pane core.Pane, now core.UnixMicro, screen core.Screen) (seen Observation, more bool) {
	screen.Title = core.FarTitle(screen.Title)
	owns := pane.Owner == l.Process
	if relay, live := l.readRelay(screen.Path, owns && pane.Reporter == core.FromRelay, now); live {
		return Observation{Relay: &relay, Evidence: Evidence{Polled: true}}, true
	}
	patience := timing.RemoteSpinner
	for _, agent := range l.Agents {
		recorded := owns && pane.Reporter == core.FromAgent && agent.Name == pane.Agent && agent.RemoteSources != nil
		if !recorded && (owns || !agent.HasRemoteTitle(screen.Title)) {
			continue
		}
		evidence := l.arbiter(agent, recorded).Look(pane, now, func() core.Screen { return screen })
		if recorded || evidence.State != core.None {
			return Observation{Agent: agent.Name, ProcessStatus: evidence.Remote, Evidence: evidence}, true
		}
		if !agent.TitleStates.Read(screen.Title).Active() {
			patience = timing.RemoteTitle
		}
	}
	if owns {
		return Observation{ProcessStatus: core.Dead}, true
	}
	return Observation{Evidence: Evidence{Polled: true}}, l.nothing.Pending(true, patience, now)
}

func (l *Link) arbiter(agent core.Agent, recorded bool) *Arbiter {
	if l.arbiters == nil {
		l.arbiters = map[string]*Arbiter{}
	}
	if l.arbiters[agent.Name] == nil {
		sources := agent.RemoteSources(recorded)
		l.arbiters[agent.Name] = &Arbiter{agent: agent, process: l.Process, sources: sources, started: true}
	}
	return l.arbiters[agent.Name]
}

// readRelay believes a path only while it keeps changing: a path outlives its sender, and a file can hold one.
// known says that the pane shows a relay already.
func (l *Link) readRelay(path string, known bool, now core.UnixMicro) (relay core.Relay, live bool) {
	relay, isRelay := core.ParseRelay(path)
	if !isRelay {
		l.path = ""
		return relay, false
	}
	if path != l.path && (l.path != "" || known) {
		l.relayed = now
	}
	l.path = path
	return relay, l.relayed.Within(timing.RelayLapse, now)
}

func (d *draft) acceptsRelay(seen Observation) bool {
	return seen.Process == d.Owner || !d.HasActiveOwner() || seen.ProcessStatus != core.Running
}

// mirror shows the most urgent agent of a tmux in the pane. That tmux decides what is seen and when to alert.
func (d *draft) mirror(seen Observation, panePID int) {
	if d.Reporter != core.FromRelay || d.Owner != seen.Process {
		d.enter(left, core.Claim{}, core.ByRelay)
		d.Reporter, d.Owner, d.Origin, d.PanePID = core.FromRelay, seen.Process, seen.Origin, panePID
	}
	worst := seen.Relay.Worst
	if worst.State != d.State() {
		d.enter(eventOf(worst.State, false), core.Claim{}, core.ByRelay)
	}
	d.Record = worst.On(d.Record)
	d.Turn, d.Began, d.UntilSeen, d.NoAlert = 0, 0, false, core.NoAlertRelayed
	d.RelayedAlert, d.RelayedAt = seen.Relay.Alert, seen.Relay.Alerted
}
