package core

import (
	"cmp"
	"time"
)

// Source is one place where a running agent shows what it does: a file, a log, its title or its screen.
// A source tells facts. It cannot see what is recorded, and it does not wait: core/decide/state does that.
type Source interface {
	// State tells what the agent is doing now.
	State(View) Signal
	// Ending is asked when a turn seems to have ended. It tells how, or with Working that the turn goes on.
	// A source that has only the turn's last words gives those with no State.
	Ending(View) Signal
	// About tells which conversation the agent has open.
	About(View) About
}

// Silent is a Source that knows nothing. A source embeds it for the questions that it cannot answer.
type Silent struct{}

func (Silent) State(View) Signal  { return Signal{} }
func (Silent) Ending(View) Signal { return Signal{} }
func (Silent) About(View) About   { return About{} }

// View is what a source may look at, and what it is being asked about.
type View struct {
	Now        UnixMicro
	Title, Dir string
	// Screen returns the pane's current title and text. It runs tmux only if the agent has written since.
	Screen func() Screen
	// Conversation and Usage are what hooks and earlier sources have named. Began is when the latest turn began, or zero.
	Conversation Conversation
	Usage        Usage
	Began        UnixMicro
}

// Screen is what a pane shows.
type Screen struct {
	Title string
	Path  string // as in Pane
	Text  string
	// Unwrapped is Text with each line that ran over the pane's edge made whole.
	Unwrapped string
}

// Signal is a source's answer. State None is silence, which proves nothing.
type Signal struct {
	Claim
	// Cause is the kind of source.
	Cause Cause
	// Guess means that it rests on the lack of a sign, as with a title that has no spinner.
	Guess bool
	// Hold is how long it must last to be believed, because the agent also shows it in passing. The values are in core/decide/timing.
	Hold time.Duration
	// Final, in an Ending, means that no prompt is queued, so that no other turn can follow at once.
	Final bool
	// Starting means that no prompt is behind it.
	Starting bool
	// OnlyInTurn means that between turns the same sight is something else, such as a menu that the person opened.
	OnlyInTurn bool
	// Tracks means that the source has now been seen to follow the state.
	Tracks bool
	// TitleTells means that the title will announce the next change, so that a screen which was read need not be polled.
	TitleTells bool
	// Remote is the condition of a remote agent, as far as its screen tells.
	Remote ProcessStatus
}

// Sure reports whether the signal tells a state, and is no guess.
func (s Signal) Sure() bool { return s.State != None && !s.Guess }

// With completes one source's Ending by that of the next.
func (s Signal) With(next Signal) Signal {
	switch {
	case s.State == None && next.State != None, s.Guess && next.Sure():
		return next
	case s.Quiet:
	case next.Outcome.IsFailure() && (s.Outcome == "" || s.Outcome.IsFailure()):
		s.Outcome, s.Message = cmp.Or(s.Outcome, next.Outcome), cmp.Or(s.Message, next.Message)
	case !s.Outcome.IsFailure() && (s.Answer == "" || SanitizeLine(s.Answer) == next.Answer): // else the next lags behind
		s.Answer, s.Question = cmp.Or(s.Answer, next.Answer), cmp.Or(s.Question, next.Question)
	}
	return s
}

// About is what a source knows of the conversation. An empty field says nothing.
type About struct {
	Conversation Conversation
	Usage        Usage
	// Headless marks a run with no screen of its own.
	Headless bool
	// File is a file whose changes are news.
	File string
}

// With completes one source's About by that of the next.
func (a About) With(next About) About {
	own, other := a.Conversation, next.Conversation
	return About{
		Conversation: Conversation{
			ID: cmp.Or(own.ID, other.ID), Title: cmp.Or(own.Title, other.Title), Prompt: cmp.Or(own.Prompt, other.Prompt),
		},
		Usage:    next.Usage.With(a.Usage),
		Headless: a.Headless || next.Headless,
		File:     cmp.Or(a.File, next.File),
	}
}
