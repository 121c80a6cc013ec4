package core

import (
	"regexp"
	"sync"
	"time"
)

// Pattern is a regular expression that is compiled when it is first used. The nil Pattern matches nothing.
type Pattern func() *regexp.Regexp

// NewPattern returns a Pattern in which ^ and $ are a line's ends. An empty or faulty one matches nothing.
func NewPattern(text string) Pattern {
	if text == "" {
		return nil
	}
	return sync.OnceValue(func() *regexp.Regexp {
		if compiled, err := regexp.Compile("(?m)" + text); err == nil {
			return compiled
		}
		return regexp.MustCompile(`\b\B`)
	})
}

// Match reports whether the text has a match.
func (p Pattern) Match(text string) bool { return p != nil && p().MatchString(text) }

// LastIndex returns where the last match begins, or -1.
func (p Pattern) LastIndex(text string) int {
	if p != nil {
		if all := p().FindAllStringIndex(text, -1); len(all) > 0 {
			return all[len(all)-1][0]
		}
	}
	return -1
}

// StatePatterns are the patterns by which a title or a screen shows each state.
type StatePatterns [Blocked + 1]Pattern

// Read returns the most urgent state that the text shows, or None.
func (s StatePatterns) Read(text string) State {
	for state := Blocked; state > None; state-- {
		if s[state].Match(text) {
			return state
		}
	}
	return None
}

// Debounce makes a reader wait out a passing condition.
type Debounce struct{ began UnixMicro }

// Pending reports whether the condition is true, and has been for less than d.
func (p *Debounce) Pending(condition bool, d time.Duration, now UnixMicro) bool {
	if !condition {
		p.began = 0
		return false
	}
	if p.began == 0 {
		p.began = now
	}
	return p.began.Within(d, now)
}
