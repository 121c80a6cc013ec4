package codex

import (
	"slices"
	"strings"

	"tmux-agent-state/adapters/source"
	"tmux-agent-state/core"
	"tmux-agent-state/core/decide/timing"
)

const (
	planMenu = "Implement this plan?"
	// sideChat is the prompt of the column that /side opens. The title is then about that, and not about the turn beside it.
	sideChat = "│› "
)

var (
	// busyRow is not tied to the screen's end, since an editor's terminal has lines of its own below it.
	busyRow  = core.NewPattern(`\S+ to interrupt|^(. )?Working \(\d`)
	inputBox = core.NewPattern(`^›( \D|$)|\? for shortcuts`)
	// The agent's own words may quote a menu, but not with the mark on an option.
	markedOption = core.NewPattern(`^› \d\. `)
)

// sources read one running Codex by its title, and by its screen if the title has never had a spinner.
func (a *adapter) sources(described *source.Described, process core.Process, getenv core.Getenv) []core.Source {
	shown := &thread{adapter: a, home: a.Folder(getenv)}
	resumes := slices.Contains(process.Args, "resume") || slices.Contains(process.Args, "fork")
	titled := &title{thread: shown, resumes: resumes}
	return []core.Source{
		described.Start(),
		&planQuestion{states: a.TitleStates},
		titled,
		&screen{described: described, title: titled},
		shown,
	}
}

// planQuestion finds the menu that follows a plan. The title does not tell of it.
type planQuestion struct {
	core.Silent
	states core.StatePatterns
	plain  core.Debounce
	open   bool
}

func (p *planQuestion) State(view core.View) core.Signal {
	const menuLines = 12
	plain := p.states.Read(view.Title) == core.None
	mayShow := p.plain.Pending(plain, timing.MenuFollows, view.Now) || plain && p.open
	p.open = false
	if mayShow {
		menu := core.LastLines(view.Screen().Text, menuLines)
		p.open = strings.Contains(menu, planMenu) && markedOption.Match(menu)
	}
	if !p.open {
		return core.Signal{}
	}
	return core.Signal{Claim: core.Claim{State: core.Blocked, Message: planMenu}, Cause: core.ByScreen}
}

// title reads the spinner, which also turns while a session starts.
type title struct {
	core.Silent
	thread *thread
	// resumes means that it was started on an earlier session, and spun that the title has had a spinner.
	resumes, spun bool
	state         core.State
	// asked means that the title has told of a dialog, and the screen of nothing since.
	asked bool
	// startSince is when a spinner began that may have no prompt behind it, or zero.
	startSince core.UnixMicro
}

func (t *title) State(view core.View) core.Signal {
	before := t.state
	t.state = t.thread.TitleStates.Read(view.Title)
	signal := core.Signal{Claim: core.Claim{State: t.state}, Cause: core.ByTitle}
	switch t.state {
	case core.Working:
		if before == core.None && t.mayBeStart(view) {
			t.startSince = view.Now
		}
		t.spun, signal.Tracks = true, true
		signal.Starting = t.startSince != 0 && t.startsUp(view)
		if t.startSince.Within(timing.Doubt, view.Now) {
			signal.Hold = timing.Doubt
		} else if !signal.Starting {
			t.startSince = 0
		}
	case core.Blocked:
		t.asked, t.startSince = true, 0
	default:
		t.startSince, signal.Guess = 0, true
		if view.Title != "" { // it empties the title as it quits
			signal.State = core.Idle
		}
	}
	return signal
}

func (t *title) mayBeStart(view core.View) bool {
	return t.resumes && !t.spun || t.thread.unnamed(view.Title) && t.thread.unnamed(view.Screen().Title)
}

// startsUp reports whether the spinner turns with no prompt behind it.
func (t *title) startsUp(view core.View) bool {
	screen := view.Screen() // asking for it also brings the next look, which finds a turn that follows at once
	if rollout := t.thread.follow(view, false).rollout; rollout != "" {
		return lastTurn(rollout).State != core.Working
	}
	return t.thread.unnamed(screen.Title) && beforePrompt(screen.Text)
}

// beforePrompt reports whether the banner shows, and the only prompt is the empty one.
func beforePrompt(screen string) bool {
	return strings.Contains(screen, ">_ OpenAI Codex") && strings.Count(screen, "\n› ") <= 1
}

// screen tells the state where the spinner is turned off, and for any Codex how a turn has ended.
type screen struct {
	core.Silent
	described *source.Described
	title     *title
}

func (s *screen) State(view core.View) core.Signal {
	const footerLines = 14
	text := view.Screen().Text
	footer := core.LastLines(text, footerLines)
	_, asks := readDialog(text)
	_, ended := s.described.TurnEnd(text)
	signal := core.Signal{Cause: core.ByScreen}
	switch {
	case asks || strings.Contains(footer, "to confirm or ") && markedOption.Match(footer):
		signal.State = core.Blocked
	case busyRow.Match(footer):
		signal.State, s.title.asked = core.Working, false
	case ended || inputBox.Match(footer):
		signal.State, s.title.asked = core.Idle, false
	case s.title.asked: // else some other view is open, which tells nothing
		signal.State = core.Idle
	}
	return signal
}

// Ending prefers the rollout, and has only the screen for a session whose rollout is not found.
func (s *screen) Ending(view core.View) core.Signal {
	text := view.Screen().Text
	shown, ended := s.described.TurnEnd(text)
	logged := s.title.thread.logged(view)
	switch {
	case !ended && (strings.Contains(text, sideChat) || logged.State == core.Working && !s.title.spun):
		return core.Signal{Claim: core.Claim{State: core.Working}, Cause: core.ByScreen}
	case logged.State == core.Idle:
		return core.Signal{Claim: logged, Cause: core.ByFile}
	}
	return core.Signal{Claim: shown, Cause: core.ByScreen, Guess: !ended}
}
