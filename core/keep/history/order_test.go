package history

import (
	"slices"
	"testing"

	"tmux-agent-state/core"
)

func TestEntriesComeInTheOrderInWhichTheyHappened(t *testing.T) {
	change := func(at int64, state, was core.Status, since int64) Entry {
		return Entry{At: at, State: state, Was: was, Since: since}
	}
	start := change(100, "working", "gone", 0)
	finish := change(110, "unseen", "working", 100)
	seen := change(120, "idle", "unseen", 110)
	for name, want := range map[string][]Entry{
		"a steady clock":        {start, finish, seen, change(130, "working", "idle", 110)},
		"set back in a turn":    {start, change(50, "blocked", "working", 100), change(60, "working", "blocked", 50)},
		"set back while idle":   {start, finish, seen, change(115, "working", "idle", 110)},
		"set back before a run": {start, change(110, "gone", "working", 100), change(50, "working", "gone", 0)},
	} {
		got := slices.Clone(want)
		putInOrder(got)
		if !slices.Equal(got, want) {
			t.Errorf("%s: got %+v", name, got)
		}
	}
	for _, overtaken := range [][]Entry{{finish, start, seen}, {start, seen, finish}} {
		putInOrder(overtaken)
		if !slices.Equal(overtaken, []Entry{start, finish, seen}) {
			t.Errorf("overtaken: got %+v", overtaken)
		}
	}
}
