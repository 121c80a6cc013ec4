package adapters

import (
	"cmp"
	"strings"
	"time"

	"tmux-agent-state/adapters/menu"
	"tmux-agent-state/adapters/tool"
	"tmux-agent-state/core"
	"tmux-agent-state/core/plumbing/config"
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
	prompt, answer, startQuestion                      core.Pattern
	// noMenus says that every dialog which is read is the agent's own question, and never a menu that the person opened.
	noMenus bool
	// screenTracks says that the screen tells how each turn ends, so that an exit in mid-turn is a crash.
	screenTracks bool

	redrawing, resting core.Debounce
	previous           core.Screen
}

func newWatcher(d config.Agent, agent core.Agent) watcher {
	return watcher{
		titleFirst: d.TitleFirst, lines: d.ScreenLines, otherwise: core.ParseState(cmp.Or(d.Otherwise, "idle")), dialog: agent.Dialog,
		titles: agent.TitleStates, screens: states(d.BlockedScreen, d.WorkingScreen, d.IdleScreen), unsure: core.NewPattern(d.UnsureScreen),
		input: core.NewPattern(d.Turn.Input), running: core.NewPattern(d.Turn.Running),
		ended: core.NewPattern(d.Turn.Ended), interrupted: core.NewPattern(d.Turn.Interrupted), failed: core.NewPattern(d.Turn.Failed),
		prompt: core.NewPattern(d.Turn.Prompt), answer: core.NewPattern(d.Turn.Answer), startQuestion: agent.StartQuestion,
		noMenus: len(d.Dialogs) > 0, screenTracks: d.Turn.Failed != "" && d.Hooks.File == "" && !d.TitleFirst,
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
	evidence.Unjudged = evidence.State == core.Idle && !w.judges()
	return evidence
}

// judges reports whether the patterns tell a success from both an error and an interrupt.
func (w *watcher) judges() bool { return w.failed != nil && w.interrupted != nil }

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
	case w.mayAsk(pane) && w.hasDialog(screen.Text):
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
	evidence := core.Evidence{Claim: core.Claim{State: state}, Cause: core.ByScreen, Settling: settling, Tracked: w.screenTracks && shown == core.Working}
	if shown == core.Working {
		_, evidence.Conversation.Title = w.prompt.Last(screen.Text)
	}
	return evidence
}

// mayAsk reports whether a dialog would be a question. An idle agent's list is a menu that the person opened.
func (w *watcher) mayAsk(pane core.Pane) bool { return w.noMenus || pane.State != core.Idle }

func (w *watcher) hasDialog(screen string) bool {
	if w.dialog == nil {
		return false
	}
	dialog, open := w.dialog(screen)
	beforeAnyTurn := w.noMenus && w.startQuestion.Match(strings.Join(dialog.Text, " ")) // the core's reader puts that one
	return open && !beforeAnyTurn
}

// turnEnd returns the idle claim that the last thing above the input box calls for, and whether that is a notice of a turn's end.
func (w *watcher) turnEnd(screen string) (claim core.Claim, ended bool) {
	screen = w.input.BeforeLast(screen)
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
		claim.State, claim.Unjudged = core.Idle, !w.judges()
		if line, text := w.answer.Last(screen); line >= max(0, running) {
			text = firstColumn(text)
			claim.Answer, claim.Question = core.SanitizeLine(text), core.TrailingQuestion(text)
		}
		return claim, end >= max(0, running)
	}
}

// firstColumn returns a text without what stands to its right, as a sidebar does.
func firstColumn(text string) string {
	const indent = 8 // the most that a line of the first column has
	var kept []string
	for line := range strings.Lines(text) {
		if columns := menu.Columns(line); len(columns) > 0 && !strings.HasPrefix(line, strings.Repeat(" ", indent+1)) {
			kept = append(kept, columns[0])
		}
	}
	return menu.Join(kept)
}
