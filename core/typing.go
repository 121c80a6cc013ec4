package core

import (
	"errors"
	"time"
)

// ErrBlankBox is the error of a Box that holds something, but nothing that can be seen.
var ErrBlankBox = errors.New("its input box holds spaces or blank lines")

// Typing is what must be known to type into an agent. Nothing is typed into one that has no Box.
type Typing struct {
	// Box returns the text in the input box as it is drawn, which is "" for an empty box or a placeholder.
	// An error says why the keys would not go to a box that takes a prompt: a dialog, a menu, shell mode, or a screen that is not known.
	Box func(Capture) (string, error)
	// MayHint reports whether the text in the box could be the agent's own hint, which the screen does not tell from a draft.
	// It may be nil.
	MayHint func(Capture) bool
	// Unfinished says what a screen with an empty box shows that would be lost if the agent ended. It may be nil.
	Unfinished func(Capture) error
	// SubmitKey returns the key to which the settings in the agent's folder give Enter's job, as tmux takes it, or "". It may be nil.
	SubmitKey func(folder string) string
	// EnterDelay is how long after a paste has shown the agent would still take Enter for a line break.
	EnterDelay time.Duration
	// Folded is how the box shows a long paste, and UnknownCommand how the agent refuses a slash command.
	Folded, UnknownCommand Pattern
	// Escape is put before a prompt that starts with "!", so that the agent does not run it. Without one, such a prompt is refused.
	Escape string
	// Queues means that the agent is known to keep a prompt that is entered during a turn, and to pass it to its model.
	Queues bool
	// Interrupt are the keys that stop a turn, as tmux names them.
	Interrupt []string
	// Compact is the command that compacts the conversation.
	Compact string
}

// Capture is a pane's screen with its colours, as capture-pane -e prints it, and its cursor.
type Capture struct {
	Text             string
	CursorX, CursorY int
	CursorShown      bool
}

// TakesPrompt reports whether the agent is between turns. Only then may a prompt be typed.
func (r Record) TakesPrompt() bool { return r.Phase.TakesPrompt() }
