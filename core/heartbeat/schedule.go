package heartbeat

import (
	"time"

	"tmux-agent-state/core/decide/timing"
)

const (
	// checkEvery is how often the server, our own files and config.toml are checked.
	checkEvery = 750 * time.Millisecond
	// stallLimit is how long one run of tmux is waited for.
	stallLimit = 30 * time.Second
	// alertRecheck bounds a wait for an alert, in case the clock is set back or quiet is unset by hand.
	alertRecheck = time.Minute
	// lookSlack is how far apart two looks may be due that are meant for the same multiple of a period.
	lookSlack = time.Millisecond
	// A program that has just been started may take a moment to become an agent, so discovery is repeated.
	discoverRepeats = 2
	discoverGap     = 600 * time.Millisecond
)

// schedule holds when each kind of work is next due. A zero time is never.
type schedule struct {
	readAt, discoverAt, checkAt time.Time
	// alertAt is for alerts and auto-continue. It is on the wall clock, which goes on while the machine sleeps.
	alertAt     time.Time
	lookAt      map[string]time.Time // by pane id
	lastRead    time.Time
	repeatsLeft int
}

// work is what one beat has to do, besides the looks.
type work struct{ read, discover, check bool }

func (s *schedule) readWithin(delay time.Duration) {
	s.readAt = earliest(s.readAt, time.Now().Add(max(delay, timing.ReadGap-time.Since(s.lastRead))))
}

func (s *schedule) decideWithin(delay time.Duration) {
	s.alertAt = earliest(s.alertAt, time.Now().Add(min(delay, alertRecheck)).Round(0))
}

func (s *schedule) discoverWithin(delay time.Duration) {
	s.discoverAt = earliest(s.discoverAt, time.Now().Add(delay))
}

func (s *schedule) discoverSoon() {
	s.readWithin(0)
	s.discoverAt, s.repeatsLeft = s.readAt, discoverRepeats
}

func (s *schedule) lookWithin(pane string, delay time.Duration) {
	s.lookAt[pane] = earliest(s.lookAt[pane], time.Now().Add(delay))
}

// lookEvery puts the next look on a multiple of the period, so that all panes share one wake-up.
func (s *schedule) lookEvery(pane string, period time.Duration) {
	s.lookWithin(pane, untilNext(period))
}

func untilNext(period time.Duration) time.Duration {
	return period - time.Duration(time.Now().UnixNano())%period
}

func (s *schedule) noticed(pane string) {
	if pane == "" {
		s.discoverWithin(discoverGap)
	} else {
		s.lookWithin(pane, timing.FileSettles)
	}
}

func (s *schedule) pending() bool { return !earliest(s.readAt, s.discoverAt, s.alertAt).IsZero() }

func (s *schedule) wait() time.Duration {
	next := earliest(s.readAt, s.discoverAt, s.checkAt, s.alertAt)
	for _, at := range s.lookAt {
		next = earliest(next, at)
	}
	return time.Until(next)
}

// take returns the work that is due, and strikes it off.
func (s *schedule) take() work {
	alert := reached(&s.alertAt)
	due := work{read: reached(&s.readAt) || alert, discover: reached(&s.discoverAt), check: s.checkAt.IsZero() || reached(&s.checkAt)}
	if due.check {
		s.checkAt = time.Now().Add(untilNext(checkEvery))
	}
	if due.discover && s.repeatsLeft > 0 {
		s.discoverAt, s.repeatsLeft = time.Now().Add(discoverGap), s.repeatsLeft-1
	}
	return due
}

func (s *schedule) anyLookDue() bool {
	now := time.Now().Add(lookSlack)
	for _, at := range s.lookAt {
		if !at.After(now) {
			return true
		}
	}
	return false
}

// takeLooks is take for the panes.
func (s *schedule) takeLooks() map[string]bool {
	due, now := map[string]bool{}, time.Now().Add(lookSlack)
	for pane, at := range s.lookAt {
		if !at.After(now) {
			due[pane] = true
			delete(s.lookAt, pane)
		}
	}
	return due
}

func reached(at *time.Time) bool {
	if at.IsZero() || time.Until(*at) > 0 {
		return false
	}
	*at = time.Time{}
	return true
}

func earliest(times ...time.Time) time.Time {
	var first time.Time
	for _, at := range times {
		if !at.IsZero() && (first.IsZero() || at.Before(first)) {
			first = at
		}
	}
	return first
}
