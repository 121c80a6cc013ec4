package stream

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"tmux-agent-state/core"
)

func pane(id string, state core.State) core.Pane {
	if state == core.None {
		return core.Pane{ID: id}
	}
	return core.Pane{ID: id, Record: core.Record{Agent: "job", Phase: core.PhaseOf(state)}}
}

func snapshot(number int, panes ...core.Pane) Message {
	return Message{Snapshot: &Snapshot{Number: number, Panes: panes}}
}

func change(number int, id string, to core.State) Message {
	return Message{Change: &core.Change{Number: number, Before: core.Pane{ID: id}, After: pane(id, to).Record}}
}

func describe(list List) string {
	words := []string{fmt.Sprint(list.Number)}
	for _, pane := range list.Panes {
		words = append(words, pane.ID+"="+pane.State().String())
	}
	return strings.Join(words, " ")
}

func TestAFollowerSeesEachChangeOnceAndInOrder(t *testing.T) {
	working := pane("%1", core.Working)
	overtaking := change(3, "%1", core.Working)
	overtaking.Change.Before = pane("%1", core.Idle)
	overtaking.Change.Before.Revision = working.Revision + 1
	for name, c := range map[string]struct {
		sent []Message
		want []string
	}{
		"a state that is over at once": {
			[]Message{snapshot(1, working), change(2, "%1", core.Idle), change(3, "%1", core.Working)},
			[]string{"1 %1=working", "2 %1=idle", "3 %1=working"},
		},
		"changes that overtake the first snapshot": {
			[]Message{change(1, "%1", core.Blocked), change(3, "%1", core.Idle), change(4, "%1", core.Working), snapshot(2, working)},
			[]string{"2 %1=working", "3 %1=idle", "4 %1=working"},
		},
		"a change that has overtaken the one before": {
			[]Message{snapshot(1, working), overtaking},
			[]string{"1 %1=working", "3 %1=idle", "3 %1=working"},
		},
		"a change that the snapshot has": {
			[]Message{snapshot(5, working), change(4, "%1", core.Idle)},
			[]string{"5 %1=working"},
		},
		"a snapshot that is older than a change": {
			[]Message{snapshot(1, working), change(2, "%1", core.Idle), change(3, "%2", core.Blocked), snapshot(1, working)},
			[]string{"1 %1=working", "2 %1=idle", "3 %1=idle %2=blocked", "3 %1=idle %2=blocked"},
		},
		"a pane that closes": {
			[]Message{snapshot(1, working), snapshot(1), change(2, "%1", core.None)},
			[]string{"1 %1=working", "1", "2"},
		},
	} {
		var merged merger
		var lists []List
		for _, message := range c.sent {
			lists = append(lists, merged.take(message)...)
		}
		var got []string
		for _, list := range lists { // only now, since a later message must leave a list as it was
			got = append(got, describe(list))
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestAHiddenAgentKeepsItsPlaceAndShowsAgainWhenItsStateChanges(t *testing.T) {
	hidden := pane("%1", core.Idle)
	hidden.Hidden, hidden.Session = true, "work"
	var merged merger
	merged.take(snapshot(1, hidden))
	if got := merged.take(change(2, "%1", core.Idle))[0].Pane("%1"); !got.Hidden || got.Session != "work" {
		t.Errorf("in the same state it is %+v", got)
	}
	next := change(3, "%1", core.Working)
	next.Change.After.Changed++
	if merged.take(next)[0].Pane("%1").Hidden {
		t.Error("it is still hidden in a new state")
	}
}
