//go:build live

package live

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

const (
	dotLag    millis = 1000 // the promise
	soundLag  millis = 2000 // the promise, and time for an alert to settle and play
	screenLag millis = 700  // the screen, and so the truth, may itself be this late
	keyLag    millis = 3000 // an agent may take this long to show that it has heard a key
	flicker   millis = 150  // a wrong value must outlast the error of sampling
)

// span is a stretch of time that begins with an event and lasts until the next of its type.
type span struct {
	event
	end  millis
	last bool
}

// judge returns what the plugin got wrong, as sentences.
func judge(events trace) []string {
	panes := map[string]trace{}
	var sounds []millis
	for _, e := range events {
		e, pane := e.unwrap()
		panes[pane] = append(panes[pane], e)
		if e.Type == "sound" {
			sounds = append(sounds, e.T)
		}
	}
	var faults []string
	var due []span
	end := events[len(events)-1].T
	for _, pane := range slices.Sorted(maps.Keys(panes)) {
		h := history{panes[pane], end}
		for _, fault := range h.wrongOptions() {
			faults = append(faults, "pane "+pane+": "+fault)
		}
		due = append(due, h.dueSounds()...)
	}
	return append(faults, wrongSounds(due, sounds)...)
}

// history is what happened in one pane.
type history struct {
	events trace
	end    millis
}

// spans cuts the history at each event of a type. The first span is the time before any.
func (h history) spans(eventType string) []span {
	spans := []span{{event: event{Value: new("")}}}
	for _, e := range h.events {
		if e.Type == eventType {
			spans[len(spans)-1].end = e.T
			spans = append(spans, span{event: e})
		}
	}
	spans[len(spans)-1].end, spans[len(spans)-1].last = h.end, true
	return spans
}

// lastAction returns when the user last did something during s.
func (h history) lastAction(s span) (millis, bool) {
	for _, e := range slices.Backward(h.events) {
		if s.T < e.T && e.T <= s.end && slices.Contains([]string{"prompt", "keys", "signal"}, e.Type) {
			return e.T, true
		}
	}
	return 0, false
}

// certain trims a truth to the time in which the options have no excuse.
// From the action that brings the next truth, either of the two may be right.
func (h history) certain(truth span) span {
	switch action, acted := h.lastAction(truth); {
	case truth.last:
	case acted && (truth.State == idle || action > truth.end-keyLag):
		truth.end = action
	default:
		truth.end -= screenLag
	}
	truth.T += dotLag
	return truth
}

func (h history) wrongOptions() []string {
	var faults []string
	for _, truth := range h.spans("truth")[1:] {
		truth = h.certain(truth)
		expect := func(option, eventType, wanted string, right func(value string) bool) {
			for _, s := range h.spans(eventType) {
				from, to := max(s.T, truth.T), min(s.end, truth.end)
				if to-from > flicker && !right(*s.Value) {
					faults = append(faults, fmt.Sprintf("%s was %q for %v from %v, want %s", option, *s.Value, to-from, from, wanted))
				}
			}
		}
		expect("@agent_state", "shown", truth.State, func(value string) bool {
			return value == truth.State || value == "" && (truth.State == idle || truth.State == gone)
		})
		expect("@agent_msg", "message", fmt.Sprintf("it to name %q", truth.Message), func(value string) bool {
			return strings.Contains(value, truth.Message)
		})
	}
	return faults
}

// dueSounds returns the truths that call for a sound: a dialog, the end
// of a turn that the user did not bring about, and a death in mid-turn.
func (h history) dueSounds() []span {
	var due []span
	truths := h.spans("truth")[1:]
	for i := 1; i < len(truths); i++ {
		_, acted := h.lastAction(truths[i-1])
		finished := truths[i].State == idle && truths[i-1].State == working && !acted
		crashed := truths[i].State == gone && truths[i-1].State == working
		if finished || crashed || truths[i].State == blocked {
			due = append(due, truths[i])
		}
	}
	return due
}

// wrongSounds allows exactly one sound for each truth in due, and no other.
func wrongSounds(due []span, sounds []millis) []string {
	var faults []string
	for _, truth := range due {
		i := slices.IndexFunc(sounds, func(at millis) bool { return truth.T-screenLag < at && at < truth.T+soundLag })
		if i < 0 {
			faults = append(faults, fmt.Sprintf("no sound for becoming %s at %v", truth.State, truth.T))
			continue
		}
		sounds = slices.Delete(sounds, i, i+1)
	}
	for _, at := range sounds {
		faults = append(faults, fmt.Sprintf("a sound at %v that nothing called for", at))
	}
	return faults
}
