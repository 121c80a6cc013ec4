package heartbeat

import (
	"time"

	"tmux-agent-state/core/watch"
)

const (
	fastBeat = 250 * time.Millisecond
	slowBeat = 900 * time.Millisecond
	// reportedDelay lets a burst of reports share a survey. A report stands for longer than this anyway.
	reportedDelay = 200 * time.Millisecond
	// surveyGap keeps a storm of calls from keeping the tmux server busy.
	surveyGap = 40 * time.Millisecond
	// A program that has just been started may take a moment to become an agent, so a sweep is repeated.
	sweepRepeats = 2
	sweepGap     = 600 * time.Millisecond
)

// due is the work of one beat.
type due struct {
	survey bool // read the panes from tmux
	sweep  bool // look for new agents
	lively bool // look at the lively panes
	all    bool // look at every pane
}

// plan holds when each kind of work is next due. A zero time is never.
type plan struct {
	survey, sweep, restless, lively, all time.Time
	lastSurvey                           time.Time
	sweepsLeft                           int
}

func (p *plan) surveyWithin(delay time.Duration, now time.Time) {
	p.survey = earliest(p.survey, now.Add(max(delay, surveyGap-now.Sub(p.lastSurvey))))
}

func (p *plan) sweepWithin(delay time.Duration, now time.Time) {
	p.sweep = earliest(p.sweep, now.Add(delay))
}

func (p *plan) sweepSoon(now time.Time) {
	p.surveyWithin(0, now)
	p.sweep, p.sweepsLeft = p.survey, sweepRepeats
}

func (p *plan) lookAgain(now time.Time, restless, lively bool) {
	if restless {
		p.restless = earliest(p.restless, now.Add(watch.SettlingBeat))
	}
	if lively {
		p.lively = earliest(p.lively, now.Add(fastBeat))
	}
	p.all = earliest(p.all, now.Add(slowBeat))
}

func (p *plan) pending() bool { return !p.survey.IsZero() || !p.sweep.IsZero() }

func (p *plan) wait(now time.Time) time.Duration {
	return earliest(p.survey, p.sweep, p.restless, p.lively, p.all).Sub(now)
}

// take returns the work that is due, and strikes it off.
func (p *plan) take(now time.Time) due {
	reached := func(at *time.Time) bool {
		if at.IsZero() || at.After(now) {
			return false
		}
		*at = time.Time{}
		return true
	}
	reached(&p.restless)
	work := due{survey: reached(&p.survey), sweep: reached(&p.sweep), lively: reached(&p.lively), all: reached(&p.all)}
	if work.all {
		p.lively = time.Time{}
	}
	if work.survey {
		p.lastSurvey = now
	}
	if work.sweep && p.sweepsLeft > 0 {
		p.sweep, p.sweepsLeft = now.Add(sweepGap), p.sweepsLeft-1
	}
	return work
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
