package source

import (
	"cmp"
	"strings"

	"tmux-agent-state/core"
	"tmux-agent-state/core/decide/timing"
)

// cached keeps what was read from a screen for as long as the screen stays as it is.
type cached[T any] struct {
	screen  core.Screen
	reading T
	// since is when the screen was first seen.
	since core.UnixMicro
}

func (c *cached[T]) get(view core.View, read func(core.Screen) T) T {
	if screen := view.Screen(); screen != c.screen || c.since == 0 {
		c.screen, c.reading, c.since = screen, read(screen), view.Now
	}
	return c.reading
}

// foot returns the part of a screen that the patterns of the states see.
func (d *Described) foot(screen core.Screen) string {
	return core.LastLines(screen.Unwrapped, cmp.Or(d.lines, len(screen.Unwrapped)))
}

// Dialogs returns the source that tells when the screen asks something.
func (d *Described) Dialogs() core.Source { return &dialogs{Described: d} }

type dialogs struct {
	core.Silent
	*Described
	cache cached[core.Signal]
}

func (s *dialogs) State(view core.View) core.Signal {
	return s.cache.get(view, func(screen core.Screen) core.Signal {
		blocked := core.Signal{Claim: core.Claim{State: core.Blocked}, Cause: core.ByScreen}
		if s.Agent.TitleStates[core.Blocked].Match(screen.Title) || s.screens[core.Blocked].Match(s.foot(screen)) {
			return blocked
		}
		if !s.hasDialog(screen.Text) {
			return core.Signal{}
		}
		blocked.OnlyInTurn = !s.noMenus
		return blocked
	})
}

func (d *Described) hasDialog(screen string) bool {
	if d.Agent.Dialog == nil {
		return false
	}
	dialog, open := d.Agent.Dialog(screen)
	beforeAnyTurn := d.noMenus && d.Agent.StartQuestion.Match(strings.Join(dialog.Text, " ")) // the arbiter puts that one
	return open && !beforeAnyTurn
}

// Screen returns the source that tells working from idle by the screen, and how a turn has ended. It comes after Dialogs.
func (d *Described) Screen() core.Source { return &screen{Described: d} }

type screen struct {
	*Described
	state  cached[core.Signal]
	ending cached[core.Signal]
}

func (s *screen) State(view core.View) core.Signal { return s.state.get(view, s.read) }

func (s *screen) read(screen core.Screen) core.Signal {
	foot, titles := s.foot(screen), s.Agent.TitleStates
	signal := core.Signal{Cause: core.ByScreen}
	switch {
	case titles[core.Working].Match(screen.Title) || s.screens[core.Working].Match(foot):
		signal.State, signal.Tracks = core.Working, s.screenTracks
	case s.hasEnded(screen.Text):
		signal.State = core.Idle
	case s.unsure.Match(foot):
	case titles[core.Idle].Match(screen.Title) || s.screens[core.Idle].Match(foot):
		signal.State = core.Idle
	default:
		signal.State, signal.Guess, signal.Hold = s.otherwise, true, timing.Blink
	}
	return signal
}

func (s *screen) hasEnded(screen string) bool {
	_, noticed := s.TurnEnd(screen)
	return noticed
}

func (s *screen) Ending(view core.View) core.Signal {
	if s.turn.tellsNothing() && s.otherwise != core.Working {
		return core.Signal{Claim: core.Claim{State: core.Idle, Unjudged: true}, Cause: core.ByScreen}
	}
	signal := s.ending.get(view, func(screen core.Screen) core.Signal {
		claim, noticed := s.TurnEnd(screen.Text)
		return core.Signal{Claim: claim, Cause: core.ByScreen, Guess: !noticed && s.turn.interrupted != nil}
	})
	if s.otherwise == core.Working { // a line of a streaming answer may begin like the prompt
		signal.Hold, signal.At = timing.Doubt, s.ending.since
	}
	return signal
}

// About takes the task from the screen that State last read.
func (s *screen) About(core.View) (about core.About) {
	if s.state.reading.State == core.Working && !s.state.reading.Guess {
		_, about.Conversation.Title = s.turn.prompt.Last(s.state.screen.Text)
	}
	return about
}
