package core

import (
	"regexp"
	"strings"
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

// Count returns the number of matches.
func (p Pattern) Count(text string) int { return len(p.Split(text)) - 1 }

// Split returns the parts of a text around the matches.
func (p Pattern) Split(text string) []string {
	if p == nil || text == "" {
		return []string{text}
	}
	return p().Split(text, -1)
}

// LastMatch returns the whole of the last match, or "".
func (p Pattern) LastMatch(text string) string {
	if at := p.last(text); at != nil {
		return text[at[0]:at[1]]
	}
	return ""
}

// BeforeLast returns the text before the last match, or all of it if there is none.
func (p Pattern) BeforeLast(text string) string {
	if at := p.last(text); at != nil {
		return text[:at[0]]
	}
	return text
}

// Last returns the line, from 0, on which the last match ends, or -1. It also returns the match's first group, or else all of it.
func (p Pattern) Last(text string) (line int, found string) {
	at := p.last(text)
	if at == nil {
		return -1, ""
	}
	if found = text[at[0]:at[1]]; len(at) > 2 && at[2] >= 0 {
		found = text[at[2]:at[3]]
	}
	return strings.Count(text[:at[1]], "\n"), found
}

// last returns the offsets of the last match and of its groups, or nil.
func (p Pattern) last(text string) []int {
	if p != nil {
		if all := p().FindAllStringSubmatchIndex(text, -1); len(all) > 0 {
			return all[len(all)-1]
		}
	}
	return nil
}

// StatePatterns are the patterns by which a title or a screen shows each state.
type StatePatterns [Blocked + 1]Pattern

// NewStatePatterns is NewPattern for the three states.
func NewStatePatterns(blocked, working, idle string) StatePatterns {
	return StatePatterns{Blocked: NewPattern(blocked), Working: NewPattern(working), Idle: NewPattern(idle)}
}

// Read returns the most urgent state that the text shows, or None.
func (s StatePatterns) Read(text string) State {
	for state := Blocked; state > None; state-- {
		if s[state].Match(text) {
			return state
		}
	}
	return None
}

// Debounce measures how long a condition has lasted.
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
