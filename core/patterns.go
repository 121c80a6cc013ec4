package core

import (
	"regexp"
	"time"
)

// StatePatterns are the patterns by which a title or a screen shows each state.
type StatePatterns map[State]*regexp.Regexp

// Read returns the most urgent state that the text shows, or None.
func (s StatePatterns) Read(text string) State {
	for state := Blocked; state > None; state-- {
		if pattern := s[state]; pattern != nil && pattern.MatchString(text) {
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
