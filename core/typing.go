package core

import "time"

// Typing is what must be known to type into an agent. Nothing is typed into one that has no Box.
type Typing struct {
	// Box returns the text in the input box as it is drawn, which is "" for an empty box or a placeholder.
	// An error says why the keys would not go to a box that takes a prompt: a dialog, a menu, shell mode, or a screen that is not known.
	Box func(Capture) (string, error)
	// EnterDelay is how long after a paste has shown the agent would still take Enter for a line break.
	EnterDelay time.Duration
	// Folded is how the box shows a long paste, and UnknownCommand how the agent refuses a slash command.
	Folded, UnknownCommand Pattern
	// Escape is put before a prompt that starts with "!", so that the agent does not run it. Without one, such a prompt is refused.
	Escape string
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
