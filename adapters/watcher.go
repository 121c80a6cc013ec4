package adapters

import (
	"cmp"
	"strings"
	"time"

	"tmux-agent-state/adapters/tool"
	"tmux-agent-state/core"
	"tmux-agent-state/core/config"
)

const (
	// redrawDelay outlasts the blank moment in which a program redraws its screen.
	redrawDelay = 150 * time.Millisecond
	// promptDelay tells a prompt from a line of a streaming answer that begins like one.
	promptDelay = 500 * time.Millisecond
)

// watcher reads one running agent by its description's title and screen patterns.
type watcher struct {
	titleFirst                                         bool
	lines                                              int
	otherwise                                          core.State
	titles, screens                                    core.StatePatterns
	unsure, input, running, ended, interrupted, failed core.Pattern
	dialog                                             func(string) (core.Dialog, bool)

	redrawing, resting core.Debounce
	previous           core.Screen
}

func newWatcher(d config.Agent, agent core.Agent) watcher {
	return watcher{
		titleFirst: d.TitleFirst, lines: d.ScreenLines, otherwise: core.ParseState(cmp.Or(d.Otherwise, "idle")), dialog: agent.Dialog,
		titles: agent.TitleStates, screens: states(d.BlockedScreen, d.WorkingScreen, d.IdleScreen), unsure: core.NewPattern(d.UnsureScreen),
		input: core.NewPattern(d.Turn.Input), running: core.NewPattern(d.Turn.Running),
		ended: core.NewPattern(d.Turn.Ended), interrupted: core.NewPattern(d.Turn.Interrupted), failed: core.NewPattern(d.Turn.Failed),
	}
}

// start gives a process its own copy of the watcher. The copies share the compiled patterns.
func (w watcher) start(core.Process, core.Getenv) func(core.View) core.Evidence { return w.read }

func (w *watcher) read(view core.View) (evidence core.Evidence) {
	if w.titleFirst {
		evidence.State, evidence.Cause = w.titles.Read(view.Pane.Title), core.ByTitle
		evidence.Tracked = evidence.State != core.None
		if !evidence.Tracked && w.titles[core.Idle] == nil { // it is idle by showing no state
			evidence.State = core.Idle
		}
	}
	if !w.titleFirst || !evidence.Tracked && !view.Pane.Tracked {
		evidence = w.readScreen(view)
	}
	if evidence.State == core.Idle && view.Pane.State == core.Working && (w.interrupted != nil || w.failed != nil) {
		evidence.Claim, _ = w.turnEnd(view.Screen().Text)
	}
	return evidence
}

func (w *watcher) readScreen(view core.View) core.Evidence {
	screen, pane := view.Screen(), view.Pane
	if screen != w.previous {
		w.resting, w.previous = core.Debounce{}, screen
	}
	text := core.LastLines(screen.Unwrapped, cmp.Or(w.lines, len(screen.Unwrapped)))
	shown := max(w.titles.Read(screen.Title), w.screens.Read(text))
	state := cmp.Or(shown, w.otherwise)
	_, ended := w.turnEnd(screen.Text)
	switch {
	case pane.State != core.Idle && w.hasDialog(screen.Text): // an idle agent's list is a menu that the person opened
		state, shown = core.Blocked, core.Blocked
	case shown.Active():
	case ended:
		state, shown = core.Idle, core.Idle
	case state == core.Idle && pane.HookActive && w.interrupted != nil: // a hook or a notice would have told of the end
		state = core.Working
	case w.unsure.Match(text):
		state = core.None
	}
	blank := shown == core.None && state != core.None && state != pane.State
	prompted := shown == core.Idle && w.otherwise == core.Working && pane.State == core.Working
	settling := w.redrawing.Pending(blank, redrawDelay, view.Now) || w.resting.Pending(prompted, promptDelay, view.Now)
	return core.Evidence{Claim: core.Claim{State: state}, Cause: core.ByScreen, Settling: settling}
}

func (w *watcher) hasDialog(screen string) (open bool) {
	if w.dialog != nil {
		_, open = w.dialog(screen)
	}
	return open
}

func (w watcher) aboveInput(screen string) string {
	if box := w.input.LastIndex(screen); box >= 0 {
		return screen[:box]
	}
	return screen
}

// turnEnd returns the idle claim that the last thing above the input box calls for, and whether that is a notice of a turn's end.
func (w *watcher) turnEnd(screen string) (claim core.Claim, ended bool) {
	screen = w.aboveInput(screen)
	running, _ := w.running.Last(screen)
	end, _ := w.ended.Last(screen)
	interrupt, _ := w.interrupted.Last(screen)
	// On one line, an interrupt comes before an error, and that before the rest.
	switch failure, text := w.failed.Last(screen); max(0, running, end, interrupt, failure) {
	case interrupt:
		return core.Claim{State: core.Idle, Quiet: true}, true
	case failure:
		return tool.Failure(strings.Join(strings.Fields(text), " ")), true
	default:
		return core.Claim{State: core.Idle}, end >= max(0, running)
	}
}
