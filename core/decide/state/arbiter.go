package state

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"tmux-agent-state/core"
	"tmux-agent-state/core/decide/timing"
)

// Evidence is what an Arbiter believes of all that an agent's sources tell.
type Evidence struct {
	core.Signal
	core.About
	// Dialog is the one on the screen of an agent that is blocked, if one was read.
	Dialog *core.Dialog
	// Settling means that a signal is being held, and asks for another look in a moment.
	Settling bool
	// Polled means that only the screen will tell of the next change.
	Polled bool
	// Untested says that the description behind it has never met the real agent.
	Untested bool
}

// Arbiter asks the sources of one running agent in their order, and holds a signal until it has lasted.
type Arbiter struct {
	agent   core.Agent
	process core.ProcessID
	// standIns are asked before the sources, while the agent's reports are silent.
	sources, standIns []core.Source

	// found is the time of the first look. started means that no question before the first prompt can come any more.
	found   core.UnixMicro
	started bool
	// held is the signal that has contradicted the record since heldSince.
	held      sighting
	heldSince core.UnixMicro
}

// sighting tells one signal from the next.
type sighting struct {
	state core.State
	at    core.UnixMicro
}

// NewArbiter returns the Arbiter of an agent on this machine.
func NewArbiter(agent core.Agent, process core.Process, getenv core.Getenv) *Arbiter {
	return &Arbiter{
		agent: agent, process: process.ProcessID, started: agent.Dialog == nil,
		sources: agent.Sources.Open(process, getenv), standIns: agent.StandIns.Open(process, getenv),
	}
}

// Look asks the sources. screen is called only if one of them needs it.
func (a *Arbiter) Look(pane core.Pane, now core.UnixMicro, screen func() core.Screen) Evidence {
	readScreen := false
	view := core.View{Now: now, Title: pane.Title, Dir: pane.Dir, Screen: func() core.Screen {
		readScreen = true
		return screen()
	}}
	if pane.Owner == a.process { // else the record is about another agent
		view.Conversation, view.Usage, view.Began = pane.Conversation, pane.Usage, pane.Began
	}
	sources, hold := a.choose(pane.Record, view)
	if len(sources) == len(a.sources) && pane.Began != 0 { // its reports have told of a turn, so the screen is not worth polling
		readScreen = false
	}

	signal := a.pick(pane.Record, sources, view)
	signal.Hold = max(signal.Hold, hold)
	if signal.State == core.Idle && pane.Phase.InTurn() {
		signal = judge(pane.Record, signal, sources, view)
	}
	evidence := Evidence{Signal: signal, Polled: readScreen && !signal.TitleTells, Untested: a.agent.Untested}
	if a.holds(pane.Record, signal, now) {
		evidence.Claim, evidence.Settling = core.Claim{}, true
	}
	readScreen = false
	evidence.About = about(pane.Record, sources, view)
	if readScreen && pane.Conversation.ID != "" { // a start screen may be drawn after the title that announces it
		evidence.Polled = true
	}
	asks := evidence.State == core.Blocked || pane.Phase.HasDialog() && signal.State == core.None
	if asks && a.agent.Dialog != nil {
		if dialog, open := a.agent.Dialog(screen().Text); open {
			evidence.Dialog = &dialog
		}
	}
	return evidence
}

// choose returns the sources to ask, and how long their signal must last at least.
func (a *Arbiter) choose(record core.Record, view core.View) ([]core.Source, time.Duration) {
	switch {
	case !record.Reported() || record.TurnUnreported():
		return slices.Concat(a.standIns, a.sources), 0
	case a.showsUnreportedTurn(record, view):
		return slices.Concat(a.standIns, a.sources), timing.Doubt
	}
	return a.sources, 0
}

// showsUnreportedTurn reports whether the stand-ins see work although the agent has reported that it rests.
// A new version of the agent may have renamed its events. Just after a turn, the screen may only be lagging.
func (a *Arbiter) showsUnreportedTurn(record core.Record, view core.View) bool {
	justEnded := record.Began != 0 && record.Report.At.Within(timing.ScreenLags, view.Now)
	if a.agent.Untested || record.Phase != core.PhaseIdle || record.HookActive() || justEnded {
		return false
	}
	return FirstSignal(record, a.standIns, view).State == core.Working
}

// pick returns the signal that tells the state: a question at the start, else a source's, else a hook's word of an end.
func (a *Arbiter) pick(record core.Record, sources []core.Source, view core.View) core.Signal {
	signal := FirstSignal(record, sources, view)
	if question, open := a.startQuestion(record, signal, view); open {
		return core.Signal{Claim: core.Claim{State: core.Blocked, Message: question}, Cause: core.ByStart, Starting: true}
	}
	switch {
	case signal.State != core.None:
	case record.EndReported():
		signal.Claim, signal.Cause = record.Report, core.ByReport
	case record.Phase == core.PhaseStartDialog:
		signal.Claim, signal.Cause = core.Claim{State: core.Idle}, core.ByStart
	}
	return signal
}

// FirstSignal returns that of the first source that tells a state. A title with no sign of one counts only once it has had one.
func FirstSignal(record core.Record, sources []core.Source, view core.View) core.Signal {
	tracks := false
	for _, source := range sources {
		signal := source.State(view)
		tracks = tracks || signal.Tracks
		tells := signal.State != core.None || signal.Remote != core.Running
		switch {
		case signal.Guess && signal.Cause == core.ByTitle:
			tells = record.Tracked
		case signal.OnlyInTurn:
			tells = record.Phase.InTurn() || signal.State == core.Blocked && record.State() != core.Idle
		}
		if tells {
			signal.Tracks = tracks
			return signal
		}
	}
	return core.Signal{Tracks: tracks}
}

// startQuestion reads the screen until the agent is ready for a prompt. Before that no hook runs, and no file or title tells of a question.
func (a *Arbiter) startQuestion(record core.Record, signal core.Signal, view core.View) (subject string, open bool) {
	a.found = cmp.Or(a.found, view.Now)
	known := a.agent.StartQuestion // with none, any dialog is one until a source has something to say
	tooLate := record.Phase != core.PhaseStartDialog && !a.found.Within(timing.StartLasts, view.Now)
	a.started = a.started || record.Reported() || record.Phase == core.PhaseWorking || known == nil && signal.State != core.None || tooLate
	if a.started {
		return "", false
	}
	dialog, open := a.agent.Dialog(view.Screen().Text)
	return dialog.Subject, open && (known == nil || known.Match(strings.Join(dialog.Text, " ")))
}

// judge asks the sources how the turn has ended that a signal calls idle. One of them may know that it goes on.
func judge(record core.Record, idle core.Signal, sources []core.Source, view core.View) core.Signal {
	var end core.Signal
	if idle.Cause == core.ByReport {
		end = idle
	}
	for _, source := range sources {
		end = end.With(source.Ending(view))
		if end.State == core.Working {
			return core.Signal{Claim: core.Claim{State: core.Working}, Cause: end.Cause, Tracks: idle.Tracks}
		}
	}
	// A hook has told of the turn's start, and would have told of its end.
	switch unreported := record.HookActive() && !end.Sure(); {
	case unreported && end.State == core.None:
		end.Claim = core.Claim{Quiet: true}
	case unreported && idle.Cause == core.ByScreen: // an interrupt would have left a notice
		return core.Signal{Claim: core.Claim{State: core.Working}, Cause: core.ByScreen, Tracks: idle.Tracks}
	}
	end.State, end.At = core.Idle, cmp.Or(idle.At, end.At)
	idle.Claim, idle.Hold, idle.Final = end.Claim, max(idle.Hold, end.Hold), end.Final
	return idle
}

// holds reports whether a signal contradicts the record, and has yet to last long enough.
func (a *Arbiter) holds(record core.Record, signal core.Signal, now core.UnixMicro) bool {
	if !Contradicts(record, signal) {
		a.held = sighting{}
		return false
	}
	seen, since := sighting{signal.State, signal.At}, now
	if signal.Cause == core.ByReport { // it has lasted since it was made, and a plugin may repeat it
		seen.at, since = 0, min(now, signal.At)
	}
	if seen != a.held {
		a.held, a.heldSince = seen, since
	}
	hold := signal.Hold
	switch {
	case signal.State == core.Working && record.HookActive():
		hold = 0
	case signal.State == core.Idle && record.State().Active() && !signal.Final:
		hold = max(hold, timing.TurnEnd)
	}
	return a.heldSince.Within(hold, now)
}

// about asks each source about the conversation that those before it have named.
func about(record core.Record, sources []core.Source, view core.View) core.About {
	// A start screen also shows for a moment after a hook has named the conversation that replaces it.
	// One that has an outcome was named no later than when that turn began.
	named := record.Report.At
	if record.Outcome != "" {
		named = min(named, record.Began)
	}
	mayLeave := record.Phase == core.PhaseIdle && !record.HookActive() && !named.Within(timing.LeaveLasts, view.Now)
	var all core.About
	for _, source := range sources {
		told := source.About(view)
		if told.Conversation.ID == core.NoConversation {
			if mayLeave {
				return told
			}
			continue
		}
		all = all.With(told)
		view.Conversation, view.Usage = view.Conversation.With(told.Conversation), view.Usage.With(told.Usage)
	}
	return all
}
