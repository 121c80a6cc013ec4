package history

import (
	"cmp"
	"slices"
	"time"

	"tmux-agent-state/core"
)

// maxDelay is more than a writer can be held up between a change and its line.
const maxDelay = 5 * time.Minute

// putInOrder takes entries as they were written, and puts them in the order in which they happened.
// Writers can overtake each other, so it sorts by time, but never across a point where the clock was set back.
func putInOrder(entries []Entry) {
	type paneKey struct {
		server int
		pane   string
	}
	byTime := func(a, b Entry) int { return cmp.Compare(a.At, b.At) }
	latest := map[paneKey]Entry{}
	start := 0
	for i, entry := range entries {
		key := paneKey{entry.Server, entry.Pane}
		if setBack(latest[key], entry) {
			slices.SortStableFunc(entries[start:i], byTime)
			start = i
		}
		latest[key] = entry
	}
	slices.SortStableFunc(entries[start:], byTime)
}

// setBack reports whether a pane's next line has an earlier time than the one before, and yet happened after it.
func setBack(before, next Entry) bool {
	switch {
	case next.At >= before.At:
		return false
	case next.At == before.Since && next.State == before.Was: // it was overtaken
		return false
	case next.Was == core.StatusGone, before.At-next.At > maxDelay.Milliseconds():
		return true
	case resting(before.State) && resting(before.Was): // seeing a finish does not move Since
		return next.Since >= before.Since
	}
	return next.Since >= before.At
}

func resting(status core.Status) bool {
	return status == core.StatusIdle || status == core.StatusUnseen
}
