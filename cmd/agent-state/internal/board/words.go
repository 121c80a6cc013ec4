package board

import (
	"strings"
	"time"
	"unicode"

	tea "charm.land/bubbletea/v2"
)

const (
	// wordsGoOn is how long after the list has come back a key may still be part of a text.
	wordsGoOn = 3 * time.Second
	// letterGap is the longest pause between the letters of a word.
	letterGap = 500 * time.Millisecond
)

// words keeps what a person types as text from running as the board's keys.
type words struct {
	// ignored means that no field takes the text, so that every key is dropped until Esc.
	ignored bool
	// likelyUntil ends the time in which a key waits to see whether more letters follow.
	likelyUntil time.Time
	held        *heldKey
}

// heldKey waits to run, for the agent that was selected. As a message, it says that no other key has followed.
type heldKey struct {
	key      tea.KeyPressMsg
	selected string
}

func (m *model) expectWords() { m.words.likelyUntil = m.app().Now().Add(wordsGoOn) }

func isText(key tea.KeyPressMsg) bool {
	return key.Text != "" || key.Code == tea.KeyEnter || key.String() == "ctrl+j"
}

// harmless reports whether a key of the list only moves, or opens something that deals with words by itself.
func harmless(key tea.KeyPressMsg) bool {
	return key.Text != "" && (strings.Contains("jkJKgGpPr/+", key.Text) || unicode.IsDigit(key.Code))
}

// sift runs a key, unless it is part of a text that no field takes.
func (m model) sift(key tea.KeyPressMsg) (tea.Model, tea.Cmd) {
	name, held := key.String(), m.words.held
	m.words.held = nil
	switch {
	case m.words.ignored && name == "esc":
		m.words, m.notice = words{}, ""
		return m, nil
	case m.words.ignored && name != "ctrl+c":
		return m, nil
	case held != nil && isText(key) && (name != "q" || held.key.String() != "q"): // it may take two to quit
		m.words.ignored = true
		return m, nil
	case held != nil:
		next, first := m.release(held)
		next, second := next.(model).press(key)
		return next, tea.Sequence(first, second)
	case m.mode == browsing && isText(key) && !harmless(key) && m.app().Now().Before(m.words.likelyUntil):
		m.words.held = &heldKey{key, m.selected}
		return m, after(letterGap, m.words.held)
	}
	return m.press(key)
}

func (m model) release(held *heldKey) (tea.Model, tea.Cmd) {
	m.words.held = nil
	if m.mode != browsing || m.selected != held.selected {
		return m, nil
	}
	return m.press(held.key)
}
