package codex

import (
	"slices"
	"strings"
	"time"

	"tmux-agent-state/adapters/tool"
	"tmux-agent-state/core"
)

const (
	// startDelay outlasts the moment for which the spinner may turn when a session starts.
	startDelay = 500 * time.Millisecond
	// menuDelay is how long after a turn the plan menu may still appear.
	menuDelay = 1500 * time.Millisecond
	planMenu  = "Implement this plan?"
	// sideChat is the prompt of the column that /side opens. The title is then about that, and not about the turn beside it.
	sideChat = "│› "
)

var (
	busyRow  = core.NewPattern(`\S+ to interrupt|^(. )?Working \(\d`)
	inputBox = core.NewPattern(`^›( \D|$)|\? for shortcuts`)
	// inputStart is where the input box begins, which looks like a prompt.
	inputStart = core.NewPattern(`\n›`)
	// turnMarks begin a prompt and an answer, and tell how a turn ended.
	turnMarks = core.NewPattern(`^(■ .*\n?.*|• |› |.*Worked for )`)
	// The agent's own words may quote the menu, but not with the mark on an option.
	markedOption = core.NewPattern(`^› \d\. `)
)

// watcher reads one running Codex by its title, and by its screen where the title is plain.
type watcher struct {
	*adapter
	getenv core.Getenv
	// resumes means that it was started on an earlier session, and asking that its title has told of the dialog that is open.
	resumes, asking bool
	starting        core.Debounce
	// session is what was found when the title had the name thread.
	session session
	thread  string
	// wasNamed means that the title has had a thread's name. It has none while a session is being resumed.
	wasNamed bool
}

func (a *adapter) watch(process core.Process, getenv core.Getenv) func(core.View) core.Evidence {
	return (&watcher{adapter: a, getenv: getenv, resumes: slices.Contains(process.Args, "resume") || slices.Contains(process.Args, "fork")}).read
}

func (w *watcher) read(view core.View) core.Evidence {
	pane := view.Pane
	state := w.TitleStates.Read(pane.Title)
	begun := state == core.Working && !pane.State.Active() && pane.Last.State != core.Working
	mayBeStartup := begun && (w.resumes && !pane.Tracked || w.unnamed(pane.Title) && w.unnamed(view.Screen().Title))
	if w.starting.Pending(mayBeStartup, startDelay, view.Now) {
		return core.Evidence{Settling: true}
	}
	evidence := core.Evidence{Cause: core.ByTitle, Tracked: state == core.Working}
	w.asking = state == core.Blocked || w.asking && pane.State == core.Blocked
	switch {
	case state != core.None:
		evidence.State = state
	case pane.Tracked && pane.Title == "": // it empties the title as it quits
	case pane.Tracked && pane.State == core.Idle && !pane.Changed.Within(menuDelay, view.Now):
		evidence.State = core.Idle
	default:
		evidence.Claim, evidence.Cause = w.readScreen(view.Screen().Text, pane), core.ByScreen
	}
	started := pane.State == core.Working && pane.Cause == core.ByStart
	switch {
	case evidence.State == core.Working && (mayBeStartup || started) && w.startsUp(view):
		evidence.Cause = core.ByStart
	case evidence.State == core.Idle && started:
		evidence.Claim, evidence.Cause = core.Claim{State: core.Idle, Quiet: true}, core.ByStart
	case evidence.State == core.Idle && pane.State.Active() && !pane.Question:
		if turn := w.logged(pane); turn.State == core.Idle {
			evidence.Claim = turn
		}
	}
	w.follow(pane, false)
	evidence.Conversation, evidence.Usage.Transcript = core.Conversation{ID: w.session.id, Title: w.session.name}, w.session.rollout
	if evidence.State == core.Idle && !pane.HookActive && w.hasLeft(view) {
		evidence.Conversation = core.Conversation{ID: core.NoConversation, Title: w.thread}
		evidence.TitleTells = evidence.Cause == core.ByTitle
	}
	return evidence
}

// hasLeft reports whether the title has lost the name of a session, for a blank one or for a name that several have.
// No hook tells of that before the next prompt.
func (w *watcher) hasLeft(view core.View) bool {
	if !w.wasNamed || w.session.id != "" {
		return false
	}
	return w.session.ambiguous || w.thread == "" && beforePrompt(view.Screen().Text)
}

// startsUp reports whether the spinner turns with no prompt behind it.
func (w *watcher) startsUp(view core.View) bool {
	if view.Pane.HookActive {
		return false
	}
	screen := view.Screen() // asking for it also brings the next look, which finds a turn that follows at once
	if w.follow(view.Pane, false); w.session.rollout != "" {
		return lastTurn(w.session.rollout).State != core.Working
	}
	return w.unnamed(screen.Title) && beforePrompt(screen.Text)
}

// beforePrompt reports whether the banner shows, and the only prompt is the empty one.
func beforePrompt(screen string) bool {
	return strings.Contains(screen, ">_ OpenAI Codex") && strings.Count(screen, "\n› ") <= 1
}

func (a *adapter) unnamed(title string) bool {
	thread, _ := a.titleItems(title)
	return thread == ""
}

// readScreen is for a plain title. That means idle only in a pane that has shown a spinner, since the spinner can be turned off.
func (w *watcher) readScreen(screen string, pane core.Pane) core.Claim {
	const menuLines = 12
	if menu := core.LastLines(screen, menuLines); strings.Contains(menu, planMenu) && markedOption.Match(menu) {
		return core.Claim{State: core.Blocked, Message: planMenu}
	}
	mark := turnMarks.LastMatch(inputStart.BeforeLast(screen))
	finished := strings.Contains(mark, "Worked for ")
	ended := finished || strings.HasPrefix(mark, "■")
	if strings.Contains(screen, sideChat) && pane.State == core.Working && !ended {
		return core.Claim{State: core.Working}
	}
	state := core.Idle
	if !pane.Tracked {
		state = w.withoutSpinner(screen, pane, ended)
	}
	interrupted := strings.Contains(mark, "interrupted")
	// The error is for a session whose rollout is not found.
	if text, failed := strings.CutPrefix(mark, "■ "); failed && !interrupted && state == core.Idle && pane.State == core.Working {
		return tool.Failure(text)
	}
	starting := beforePrompt(screen) && !finished
	return core.Claim{State: state, Quiet: state == core.Idle && (interrupted || starting)}
}

// withoutSpinner never ends a turn for the lack of a phrase while a hook or the rollout says that it runs.
func (w *watcher) withoutSpinner(screen string, pane core.Pane, ended bool) core.State {
	const footerLines = 14
	footer := core.LastLines(screen, footerLines)
	_, asks := readDialog(screen)
	switch {
	case asks || strings.Contains(footer, "to confirm or ") && markedOption.Match(footer):
		return core.Blocked
	case busyRow.Match(footer):
		return core.Working
	case !w.asking && !inputBox.Match(footer) && !ended: // some other view is open, which tells nothing
		return core.None
	case ended || !pane.State.Active():
		return core.Idle
	}
	if state := w.logged(pane).State; state != core.None {
		return state
	}
	if pane.HookActive {
		return core.Working
	}
	return core.Idle
}
