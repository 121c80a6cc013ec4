package alert

import (
	"fmt"
	"regexp"
	"strings"
	"sync"
	"time"
	"unicode"

	"tmux-agent-state/core"
)

// MayStall reports whether an agent should be moving. One that waits for a usage limit's end is not, and a relay alerts for itself.
func MayStall(pane core.Pane, now core.UnixMicro) bool {
	return pane.Phase == core.PhaseWorking && pane.ResetsAt <= now.Time().Unix() && pane.Reporter != core.FromRelay
}

// Stall is where an agent stands still.
type Stall struct {
	// Changed is the record's, and Sum stands for that, the files and the screen.
	Changed core.UnixMicro
	Sum     uint64
}

// Motion follows whether a working agent moves, from looks that are some time apart. The zero Motion has had none.
type Motion struct {
	changed, written, looked core.UnixMicro
	// screen is zero until it has been seen since the files last moved.
	screen uint64
	still  time.Duration
}

// SeeFiles takes the time of the last write to an agent's files, and reports whether only its screen can show a move.
// A report counts as a write.
func (m *Motion) SeeFiles(pane core.Pane, written core.UnixMicro) (needsScreen bool) {
	written = max(written, pane.Report.At)
	if m.changed == pane.Changed && m.written == written {
		return true
	}
	*m = Motion{changed: pane.Changed, written: written}
	return false
}

// SeeScreen takes the screen's text. No more than longestGap counts of the time since the last look: the machine slept for the rest.
func (m *Motion) SeeScreen(text string, now core.UnixMicro, longestGap time.Duration) {
	if sum := checksum(withoutMotion(text)) | 1; sum != m.screen {
		m.screen, m.still = sum, 0
	} else {
		m.still += min(max(now.Time().Sub(m.looked.Time()), 0), longestGap)
	}
	m.looked = now
}

// Stall reports whether the agent has not moved for so long.
func (m *Motion) Stall(after time.Duration) (Stall, bool) {
	if m.still < after {
		return Stall{}, false
	}
	return Stall{m.changed, checksum(fmt.Sprint(m.changed, m.written, m.screen))}, true
}

var (
	// busyLine is a line that only says that the agent is busy, in words that may take turns.
	busyLine = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^\s*(?:[·✢✳✶✻✽*] .*…|\W*Tip: )|(?i)\b(?:esc|ctrl\+c)(?: to)? (?:interrupt|cancel|stop)`)
	})
	// counter is a length of time, a time of day or a count of tokens.
	counter = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`[↑↓] ?[\d.,]+[kKM]?(?: tokens?)?|\b[\d.,]+[kKM]? ?tok(?:ens?)?\b|(?i)\btokens?:? [\d.,]+[km]?|` +
			`\b\d+(?::\d\d)+(?: ?[ap]m\b)?|\b(?:[\d.]+ ?(?:ms|s|m|h|secs?|mins?|seconds?|minutes?|hours?))+\b`)
	})
)

// withoutMotion returns a screen's text without what moves by itself: spinners, timers and counts of tokens.
// Other numbers stay, since they may be all that tells one line of output from the next.
func withoutMotion(screen string) string {
	var text strings.Builder
	for line := range strings.Lines(screen) {
		if strings.TrimSpace(line) == "" || busyLine().MatchString(line) {
			continue
		}
		if strings.ContainsAny(line, "0123456789") {
			line = counter().ReplaceAllString(line, "")
		}
		line = strings.Map(keepStill, line)
		if words := strings.TrimRight(line, "."); len(line)-len(words) <= len("...") { // more dots are a test's progress
			line = words
		}
		text.WriteString(line)
	}
	return text.String()
}

// keepStill drops the signs that spinners are made of, and the spaces that they blink to.
func keepStill(r rune) rune {
	sign := r > unicode.MaxASCII && !unicode.IsLetter(r) && !unicode.IsDigit(r)
	if sign || unicode.IsSpace(r) || strings.ContainsRune(`|/-\*`, r) {
		return -1
	}
	return r
}
