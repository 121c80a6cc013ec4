package search

import (
	"bytes"
	"slices"
	"strings"
	"unicode/utf8"

	"tmux-agent-state/core"
)

// A match's line has so many characters before and after its words, which lie at most spread bytes apart.
const (
	before = 24
	after  = 48
	spread = 80
)

// finder looks for words in one conversation, a message at a time.
type finder struct {
	// words are folded, and found says which of them some message has held.
	words  [][]byte
	found  []bool
	sieves []*sieve
	// line is from the first message with the most words, and most is their number.
	line   string
	most   int
	buffer []byte
}

func newFinder(query string) *finder {
	words := bytes.Fields(fold(nil, []byte(query), false))
	f := &finder{words: words, found: make([]bool, len(words))}
	for _, word := range words {
		f.sieves = append(f.sieves, newSieve(word))
	}
	return f
}

// matched reports whether the conversation has every word.
func (f *finder) matched() bool { return !slices.Contains(f.found, false) }

// done reports whether no further message could give a better line.
func (f *finder) done() bool { return f.most == len(f.words) }

func (f *finder) fold(text []byte, escaped bool) []byte {
	f.buffer = fold(f.buffer, text, escaped)
	return f.buffer
}

// wants reports whether a line of a file could add anything. It costs far less than reading the line's message.
func (f *finder) wants(line []byte, escaped bool) bool {
	if !f.adds(func(i int) bool { return f.sieves[i].passes(line) }) {
		return false
	}
	text := f.fold(line, escaped)
	return f.adds(func(i int) bool { return bytes.Contains(text, f.words[i]) })
}

// adds reports whether a text that has some of the words has a new one, or more of them than any before.
func (f *finder) adds(has func(word int) bool) bool {
	count := 0
	for i, found := range f.found {
		if !has(i) {
			continue
		}
		count++
		if !found || count > f.most {
			return true
		}
	}
	return false
}

// read takes in a message.
func (f *finder) read(message string) {
	text := f.fold([]byte(message), false)
	count, start, end := 0, 0, 0
	for i, word := range f.words {
		at := bytes.Index(text, word)
		if at < 0 {
			continue
		}
		f.found[i] = true
		count++
		if at+len(word) > end {
			start, end = at, at+len(word)
		}
	}
	if count <= f.most {
		return
	}
	// The line shows the word that comes last, and those that stand near before it.
	near := max(0, start-spread)
	for _, word := range f.words {
		if at := bytes.LastIndex(text[near:end], word); at >= 0 {
			start = min(start, near+at)
		}
	}
	f.most = count
	f.line = excerpt(message, utf8.RuneCount(text[:start])-before, utf8.RuneCount(text[:end])+after)
}

// excerpt returns the characters of a text from one place to another, as a line that is safe to show.
func excerpt(text string, from, to int) string {
	var piece strings.Builder
	if from > 0 {
		piece.WriteRune('…')
	}
	place := 0
	for _, r := range text {
		if place == to {
			piece.WriteRune('…')
			break
		}
		if place >= from {
			piece.WriteRune(r)
		}
		place++
	}
	return core.SanitizeLine(strings.Join(strings.Fields(piece.String()), " "))
}
