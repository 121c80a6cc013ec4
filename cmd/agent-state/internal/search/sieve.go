package search

import (
	"bytes"
	"slices"
	"unicode"
	"unicode/utf8"
)

// sieve rules out most lines for one word without folding them, and looks at few of their bytes (Horspool's method).
type sieve struct {
	// allowed holds the bytes that may stand at each place of the word, and skip how far each lets the word move on.
	allowed [][256]bool
	skip    [256]int
	// disguises let any line pass: an escape, and a letter whose other case has another length, such as İ.
	disguises [][]byte
}

// newSieve takes a folded word, and goes by its longest part that JSON has no short escape for.
func newSieve(word []byte) *sieve {
	parts := bytes.FieldsFunc(word, func(r rune) bool {
		return r < ' ' || r == '"' || r == '\\' || r == '/' || r == utf8.RuneError
	})
	part := longest(append(parts, nil))
	s := &sieve{allowed: make([][256]bool, len(part)), disguises: [][]byte{[]byte(`\u`)}}
	for at, r := range string(part) {
		for _, form := range forms(r) {
			text := utf8.AppendRune(nil, form)
			if len(text) != utf8.RuneLen(r) {
				s.disguises = append(s.disguises, text)
				continue
			}
			for i, b := range text {
				s.allowed[at+i][b] = true
			}
		}
	}
	for b := range s.skip {
		s.skip[b] = len(part)
		for at := range s.allowed {
			if s.allowed[at][b] && at < len(part)-1 {
				s.skip[b] = len(part) - 1 - at
			}
		}
	}
	return s
}

func longest(texts [][]byte) []byte {
	return slices.MaxFunc(texts, func(a, b []byte) int { return len(a) - len(b) })
}

// forms returns the letters that fold to one.
func forms(letter rune) []rune {
	all := []rune{letter}
	for r := unicode.SimpleFold(letter); r != letter; r = unicode.SimpleFold(r) {
		all = append(all, r)
	}
	if letter == 'i' {
		all = append(all, 'İ', 'ı')
	}
	return all
}

// passes is false only for a line that cannot hold the word.
func (s *sieve) passes(line []byte) bool {
	last := len(s.allowed) - 1
	if last < 0 || slices.ContainsFunc(s.disguises, func(text []byte) bool { return bytes.Contains(line, text) }) {
		return true
	}
	for end := last; end < len(line); end += s.skip[line[end]] {
		for back := 0; s.allowed[last-back][line[end-back]]; back++ {
			if back == last {
				return true
			}
		}
	}
	return false
}
