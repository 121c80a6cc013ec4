package core

import "slices"

// Dialog is a prompt with options, as an agent shows it.
type Dialog struct {
	// Subject says in one line what is asked, such as the command or the question.
	Subject string
	// Text is all that stands above the options, without frames and blank lines.
	Text    []string
	Options []Option
	// Marked is the number, from 1, of the option that has the mark, or 0 if the reader does not tell.
	Marked int
}

// Option is one answer to a Dialog.
type Option struct {
	// Label is the agent's own wording.
	Label string
	// Keys, by their tmux names, choose it: the last one answers, and those before it only move the mark.
	// There are none if it takes typing, or if the screen does not tell where the mark is.
	Keys []string
	// Field says that it is an empty text field. With the mark on it, a paste replaces the Label's start, and Enter sends that.
	Field bool
}

// Same reports whether two dialogs ask the same and offer the same, wherever their marks are.
func (d Dialog) Same(other Dialog) bool {
	return slices.Equal(d.Text, other.Text) &&
		slices.EqualFunc(d.Options, other.Options, func(a, b Option) bool { return a.Label == b.Label })
}
