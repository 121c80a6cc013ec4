package adapters_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"tmux-agent-state/core"
)

// idleSince returns when the session file last stopped saying busy, before a time.
func (r recording) idleSince(ms int64) (since int64) {
	first, _ := r.session()
	busy := false
	for _, e := range r {
		file := gjson.Parse(e.Get("text").Str)
		if e.kind != "file" || e.ms > ms || file.Get("pid").Raw != first.Get("pid").Raw {
			continue
		}
		if busy {
			since = e.ms
		}
		busy = file.Get("status").Str == "busy"
	}
	return since
}

// TestRecordings finds a false finish. This checks that the true ones do not wait for a turn that cannot follow.
func TestClaudesFinishShowsSoonerWhenNothingFollows(t *testing.T) {
	const soonMS = 150
	var lags []int64
	for name := range recordings(t) {
		if !strings.HasPrefix(name, "claude/") || strings.HasPrefix(name, "claude/team") { // a lead's file has no end to measure from
			continue
		}
		p := play(t, shipped.Find("claude"), load(t, name), true)
		for i, shown := range p.shown[1:] {
			if shown.Outcome == core.Done && shown.Phase == core.PhaseIdle && p.shown[i].Phase.InTurn() {
				lags = append(lags, shown.ms-p.events.idleSince(shown.ms))
			}
		}
	}
	slices.Sort(lags)
	if lags[len(lags)/2] > soonMS {
		t.Errorf("the finishes show after %v ms, and the median is to be at most %d ms", lags, soonMS)
	}
}
