package core

import (
	"hash/fnv"
	"slices"
	"strings"
	"unicode"
)

// Dialog is a prompt with options, as an agent's screen shows it.
type Dialog struct {
	// Subject says in one line what is asked, such as the command or the question.
	Subject string
	// Text is all that stands above the options, without frames and blank lines.
	Text []string
	// Whole means that Text provably holds all that is asked.
	Whole bool
	// Excerpt are pieces of the request itself that the screen shows, by which the agent's own account of it is known.
	// Notes are the lines that such an account would lack, as a warning or the closing question.
	Excerpt, Notes []string

	Options []Option
	// Question means that the model wrote the options, so that their words say nothing of their kind.
	Question bool
	// Marked is the number, from 1, of the option that has the mark, or 0 if the reader does not tell.
	Marked int
	// Submit is the key that goes on once the boxes are ticked.
	Submit string
}

// Option is one answer to a Dialog.
type Option struct {
	// Label is the agent's own wording.
	Label string
	Kind  OptionKind
	// Keys, by their tmux names, choose or tick it: the last one does that, and those before it only move the mark.
	// There are none if it takes typing, or if the screen does not tell where the mark is.
	Keys []string
	// Field says that it is an empty text field. With the mark on it, a paste replaces the Label's start, and Enter sends that.
	Field bool
	// Checked is for an option of the kind Check.
	Checked bool
}

// OptionKind says what choosing an option does.
type OptionKind string

// The kinds. Their names are a promise.
const (
	Allow  OptionKind = "allow"  // this once
	Always OptionKind = "always" // it grants more than this request
	Deny   OptionKind = "deny"
	Choice OptionKind = "choice"
	Check  OptionKind = "check" // one of several that may be ticked
	Typed  OptionKind = "text"
)

// Same reports whether two dialogs ask the same and offer the same, wherever their marks and ticks are.
func (d Dialog) Same(other Dialog) bool { return d.Sum() == other.Sum() }

// Sum is a checksum of what Same compares.
func (d Dialog) Sum() uint64 {
	sum := fnv.New64a()
	for _, line := range d.Text {
		sum.Write([]byte(line + "\n"))
	}
	for _, option := range d.Options {
		sum.Write([]byte("\x00" + option.Label))
	}
	return sum.Sum64()
}

// Pick returns the request that the dialog is about: the only one, of those an agent has told of, that holds all of its Excerpt.
func (d Dialog) Pick(requests []string) (request string, found bool) {
	pieces := make([]string, len(d.Excerpt))
	for i, piece := range d.Excerpt {
		pieces[i] = visibleOnly(piece)
	}
	if strings.Join(pieces, "") == "" {
		return "", false
	}
	for _, candidate := range requests {
		text := visibleOnly(candidate)
		if slices.ContainsFunc(pieces, func(piece string) bool { return !strings.Contains(text, piece) }) {
			continue
		}
		if found && candidate != request {
			return "", false
		}
		request, found = candidate, true
	}
	return request, found
}

// visibleOnly leaves out what an agent may wrap, widen, drop or replace as it draws a text. That is all but the signs of ASCII, letters and digits.
func visibleOnly(text string) string {
	return strings.Map(func(r rune) rune {
		if ' ' < r && r < 0x7f || r > 0x7f && (unicode.IsLetter(r) || unicode.IsDigit(r)) {
			return r
		}
		return -1
	}, text)
}
