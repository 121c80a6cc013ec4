package heartbeat

import (
	"encoding/json"
	"io"
	"net"
	"slices"
	"sync"
	"time"

	"tmux-agent-state/core"
	"tmux-agent-state/core/plumbing/stream"
)

// followers are the programs that keep the list of agents through stream.Follow. The zero value has none.
type followers struct {
	mutex sync.Mutex
	all   []*follower
	// layout is that of the latest snapshot, and latest is the highest number that has been published.
	layout []core.Pane
	latest int
}

type follower struct {
	lines  chan []byte
	joined time.Time
	// served is true once it has had a snapshot.
	served bool
}

// add sends to a connection from now on, until its other end hangs up.
func (f *followers) add(connection net.Conn) {
	one := &follower{lines: make(chan []byte, 256), joined: time.Now()}
	f.mutex.Lock()
	defer f.mutex.Unlock()
	f.all = append(f.all, one)
	go func() {
		defer connection.Close()
		for line := range one.lines {
			_, _ = connection.Write(line) // if this fails, the follower has hung up
		}
	}()
	go func() {
		_ = connection.SetReadDeadline(time.Time{})
		_, _ = io.Copy(io.Discard, connection)
		f.mutex.Lock()
		defer f.mutex.Unlock()
		f.drop(one)
	}()
}

func (f *followers) drop(one *follower) {
	if i := slices.Index(f.all, one); i >= 0 {
		f.all = slices.Delete(f.all, i, i+1)
		close(one.lines)
	}
}

// send never waits. A follower that falls behind is dropped, and starts from a snapshot when it comes back.
func (f *followers) send(message stream.Message, to []*follower) {
	if len(to) == 0 {
		return
	}
	line, _ := json.Marshal(message)
	line = append(line, '\n')
	for _, one := range to {
		select {
		case one.lines <- line:
		default:
			f.drop(one)
		}
	}
}

func (f *followers) publish(change core.Change) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	if change.Number <= f.latest { // a follower passes over a number that it has, as when an option was set by hand
		f.layout = nil
	}
	f.latest = max(f.latest, change.Number)
	f.send(stream.Message{Change: &change}, slices.Clone(f.all))
}

// publishSnapshot sends the panes to the new followers, and to all if the layout has changed. One that has joined
// since the read began waits for the next: it may know of a change that this read has missed.
func (f *followers) publishSnapshot(snapshot stream.Snapshot, began time.Time) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	if len(f.all) == 0 {
		return
	}
	if len(snapshot.Panes) == 0 { // a server with no session tells no number
		snapshot.Number = max(snapshot.Number, f.latest)
	}
	layout := append(layoutOf(snapshot.Panes), snapshot.Outside...)
	moved := !slices.Equal(layout, f.layout)
	f.layout = layout
	var due []*follower
	for _, one := range f.all {
		if !one.joined.After(began) && (moved || !one.served) {
			one.served = true
			due = append(due, one)
		}
	}
	f.send(stream.Message{Snapshot: &snapshot}, due)
}

// layoutOf returns the agents' panes without the records, which changes carry, and without what no list shows.
func layoutOf(panes []core.Pane) []core.Pane {
	var layout []core.Pane
	for _, pane := range panes {
		if pane.Record != (core.Record{}) {
			pane.Record, pane.Watched = core.Record{}, false
			pane.Title, pane.Path, pane.TabState = "", "", ""
			pane.AutoState.Key = 0
			layout = append(layout, pane)
		}
	}
	return layout
}

func (f *followers) hasFollowers() bool {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	return len(f.all) > 0
}
