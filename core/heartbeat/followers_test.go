package heartbeat

import (
	"encoding/json"
	"net"
	"slices"
	"testing"
	"time"

	"tmux-agent-state/core"
	"tmux-agent-state/core/plumbing/stream"
)

func TestAFollowerGetsASnapshotFromAfterItJoinedAndThenOnlyWhenTheLayoutChanges(t *testing.T) {
	ours, theirs := net.Pipe()
	defer theirs.Close()
	var all followers
	pane := core.Pane{ID: "%1", Record: core.Record{Agent: "job", Phase: core.PhaseWorking}}
	read := func(number int, began time.Time) {
		all.publishSnapshot(stream.Snapshot{Number: number, Panes: []core.Pane{pane}}, began)
	}
	earlier := time.Now().Add(-time.Second)
	all.add(ours)
	read(1, earlier)
	read(2, time.Now())
	pane.Title, pane.Message = "a spinner", "a change carries this"
	read(3, time.Now())
	pane.Label = "reviewer"
	read(4, time.Now())
	all.publish(core.Change{Number: 5, Before: pane})

	var got []int
	for decoder := json.NewDecoder(theirs); ; {
		var message stream.Message
		if err := decoder.Decode(&message); err != nil {
			t.Fatal(err)
		}
		if message.Snapshot == nil {
			break
		}
		got = append(got, message.Snapshot.Number)
	}
	if want := []int{2, 4}; !slices.Equal(got, want) {
		t.Errorf("it got the snapshots %v, want %v", got, want)
	}
}
