package report

import (
	"reflect"
	"testing"

	"tmux-agent-state/core"
)

func TestTranslate(t *testing.T) {
	id := func(pid int) core.ProcessID { return core.ProcessID{PID: pid, Start: 5} }
	// The pane's shell, 50, runs another agent, 60, which has started a sandbox. Its pids 1 to 9 are our 101 to 109.
	ours := func(inner core.ProcessID) core.ProcessID {
		if inner.PID == 0 || inner.PID > 9 {
			return core.ProcessID{}
		}
		return id(inner.PID + 100)
	}
	ancestors := func(int) []core.Process {
		return []core.Process{{ProcessID: id(104)}, {ProcessID: id(103)}, {ProcessID: id(101)}, {ProcessID: id(60)}, {ProcessID: id(50), Args: []string{"sh"}}}
	}
	for name, c := range map[string]struct {
		sent, want core.Report
		ended      bool
	}{
		"an agent": {
			sent: core.Report{Reporter: core.FromAgent, Owner: id(3), Ancestors: []core.ProcessID{id(1)}, AncestorPIDs: []int{4, 3, 1}},
			want: core.Report{Reporter: core.FromAgent, Owner: id(103), Ancestors: []core.ProcessID{id(101), id(60)}, AncestorPIDs: []int{104, 103, 101, 60, 50}},
		},
		"a script may name any pane": {sent: core.Report{AncestorPIDs: []int{4}}, want: core.Report{Ancestors: []core.ProcessID{id(60)}}},
		"an owner that has ended":    {sent: core.Report{Owner: id(50)}, ended: true},
	} {
		got, alive := parcel{Report: c.sent, Senders: []core.ProcessID{id(4), id(3), id(1)}}.translate(ours, ancestors)
		if alive == c.ended || alive && !reflect.DeepEqual(got, c.want) {
			t.Errorf("%s: got %+v, %v; want %+v", name, got, alive, c.want)
		}
	}
}
