package alert

import (
	"fmt"
	"time"

	"tmux-agent-state/core"
)

// Quiet is the value of @agent_quiet: empty for off, two times for a stretch of time, and anything else for on.
type Quiet string

// The two values that do not depend on the time.
const (
	QuietOff Quiet = ""
	QuietOn  Quiet = "on"
)

// setBack is how far before its start the clock may be set without ending a Quiet.
const setBack = 2 * time.Hour

// QuietFor returns a Quiet that ends by the clock. It holds its start, so that a clock set back cannot make it last for days.
func QuietFor(length time.Duration, now core.UnixMicro) Quiet {
	return Quiet(fmt.Sprintf("%d-%d", now, core.At(now.Time().Add(length))))
}

// On reports whether alerts are held.
func (q Quiet) On(now core.UnixMicro) bool {
	if from, until, timed := q.stretch(); timed {
		return from.Time().Sub(now.Time()) <= setBack && now < until
	}
	return q != QuietOff
}

// Left returns how soon the clock will end quiet, or zero if it will not.
func (q Quiet) Left(now core.UnixMicro) time.Duration {
	if _, until, timed := q.stretch(); timed && q.On(now) {
		return until.Time().Sub(now.Time())
	}
	return 0
}

func (q Quiet) stretch() (from, until core.UnixMicro, ok bool) {
	_, err := fmt.Sscanf(string(q), "%d-%d", &from, &until)
	return from, until, err == nil
}
