package source

import (
	"tmux-agent-state/core"
	"tmux-agent-state/core/decide/timing"
)

// footLines is the part of a remote screen that the patterns see, if the description does not say.
const footLines = 16

// Remote is core.Agent.RemoteSources.
func (d *Described) Remote(recorded bool) []core.Source {
	far := &remote{Described: d, recorded: recorded}
	return []core.Source{remoteDialogs{far: far}, far}
}

// InPlaceOfPlugin is the core.Opener of the stand-ins of an agent that only its plugin tells of.
// A sandbox may hide tmux from the plugin, and a new version of the agent may refuse it.
func (d *Described) InPlaceOfPlugin(core.Process, core.Getenv) []core.Source {
	far := &remote{Described: d, local: true}
	return []core.Source{remoteDialogs{far: far}, far}
}

// remote reads an agent behind a link. No process tells that it lives, and its title and its
// last frame outlast it. So its input box or a dialog must be whole, and work must keep something moving.
type remote struct {
	core.Silent
	*Described
	// recorded means that the agent has been seen to be there, and local that a process tells whether it lives.
	recorded, local bool

	screen core.Screen
	frame  frame
	// titleMoved is about the latest look, which was at looked.
	titleMoved bool
	looked     core.UnixMicro
	// moved is when the screen or the title last changed, and present when the agent was last seen to be there.
	moved, present core.UnixMicro
	stalled        core.Debounce
}

// frame is what one screen shows.
type frame struct {
	state       core.State
	asks, whole bool
	// end is as from TurnEnd.
	end core.Claim
}

// look takes in the screen, once for each view.
func (r *remote) look(view core.View) {
	if r.looked == view.Now {
		return
	}
	screen, first := view.Screen(), r.looked == 0
	r.looked, r.titleMoved = view.Now, !first && screen.Title != r.screen.Title
	switch {
	case first && r.recorded:
		r.moved, r.present = view.Now, view.Now
	case !first && screen != r.screen:
		r.moved = view.Now
	}
	if screen.Text != r.screen.Text {
		foot := core.LastLines(screen.Unwrapped, max(r.lines, footLines))
		r.frame = frame{state: max(r.screens.Read(foot), core.Idle), asks: r.hasDialog(screen.Text), whole: r.Agent.IsWhole(screen.Text)}
	}
	r.screen = screen
	if r.frame.whole || r.recorded && r.titleMoved && r.Agent.TitleStates.Read(screen.Title).Active() {
		r.present = view.Now
	}
}

func (r *remote) State(view core.View) core.Signal {
	r.look(view)
	signal := r.read(view.Now)
	r.recorded = signal.State != core.None || r.recorded && signal.Remote != core.Dead
	if r.local {
		signal.Remote, signal.Tracks, signal.TitleTells = core.Running, false, false
	}
	return signal
}

func (r *remote) read(now core.UnixMicro) core.Signal {
	switch {
	case r.present == now:
	case r.titleMoved && r.screen.Title == "", !r.present.Within(timing.RemoteStill, now): // agents empty the title as they exit
		return core.Signal{Remote: core.Dead}
	default:
		return core.Signal{}
	}
	titled := r.Agent.TitleStates.Read(r.screen.Title)
	signal := core.Signal{Claim: core.Claim{State: titled}, Cause: core.ByTitle, Tracks: true}
	if r.frame.state > titled && (titled == core.None || !r.titleFirst) {
		signal.State, signal.Cause = r.frame.state, core.ByScreen
	}
	still := signal.State == core.Working && !r.moved.Within(timing.RemoteStill, now)
	switch {
	case r.stalled.Pending(still, timing.RemoteStalled-timing.RemoteStill, now):
		return core.Signal{Remote: core.Suspended}
	case still:
		return core.Signal{Remote: core.Dead}
	case signal.State == core.Working && r.frame.state != core.Working:
		signal.Starting = r.turnEnd().Quiet // no prompt has come since its banner
	}
	signal.TitleTells = titled == core.Working && signal.State == core.Working && !signal.Starting
	return signal
}

func (r *remote) Ending(core.View) core.Signal {
	return core.Signal{Claim: r.turnEnd(), Cause: core.ByScreen}
}

func (r *remote) turnEnd() core.Claim {
	if r.frame.end.State == core.None {
		r.frame.end, _ = r.TurnEnd(r.screen.Text)
	}
	return r.frame.end
}

// remoteDialogs tells of a dialog on the screen of a remote agent that is there.
type remoteDialogs struct {
	core.Silent
	far *remote
}

func (s remoteDialogs) State(view core.View) core.Signal {
	far := s.far
	far.look(view)
	if !far.frame.asks || far.present != view.Now {
		return core.Signal{}
	}
	far.recorded, far.stalled = true, core.Debounce{}
	return core.Signal{Claim: core.Claim{State: core.Blocked}, Cause: core.ByScreen, OnlyInTurn: !far.noMenus, Tracks: !far.local}
}
