package roster

import (
	"context"
	"errors"
	"io"
	"maps"
	"slices"
	"time"

	"tmux-agent-state/cmd/agent-state/internal/format"
	"tmux-agent-state/core"
	"tmux-agent-state/core/keep/store"
	"tmux-agent-state/core/observe/proc"
	"tmux-agent-state/core/plumbing/stream"
	"tmux-agent-state/tmux"
)

// inFlight is how long a fresh read is held back for the changes that it already includes, so that each gets its own line.
const inFlight = 100 * time.Millisecond

// watched is a line of watch, which is a promise as listed is.
type watched struct {
	Change int `json:"change"`
	listed
	Before *listed `json:"before"`
}

// watcher prints what differs from the lines that it has printed.
type watcher struct {
	out     io.Writer
	panes   []core.Pane
	printed map[string]listed // by pane id
	numbers map[string]int    // of each pane's latest change
	floor   int               // the number of the latest change that a read has covered
}

// Watch writes a line of JSON for each agent, and then for each change that shows in one. Its error says why it has ended.
func Watch(ctx context.Context, server tmux.Server, out io.Writer) error {
	w := watcher{out: out, printed: map[string]listed{}, numbers: map[string]int{}}
	var held *store.Snapshot
	var err error
	for changes, first := stream.Follow(ctx, server), true; err == nil; first = false {
		var release <-chan time.Time
		if held != nil {
			release = time.After(inFlight)
		}
		select {
		case <-release:
			held, err = nil, w.catchUp(*held)
		case change, open := <-changes:
			if !open {
				return ended(server, errors.New("the heartbeat does not start; agent-state doctor says why"))
			}
			if change.Before.ID == "" {
				if held, err = reread(ctx, server); err == nil && first {
					held, err = nil, w.catchUp(*held)
				}
				continue
			}
			if held != nil && change.Number > held.Number {
				held, err = nil, w.catchUp(*held)
			}
			err = errors.Join(err, w.take(change))
		}
	}
	return ended(server, err)
}

// reread waits for a server that is stalled.
func reread(ctx context.Context, server tmux.Server) (*store.Snapshot, error) {
	snapshot, err := store.Read(ctx, server, "")
	if err == nil && snapshot.PID != server.PID {
		err = store.ErrOtherServer
	}
	return &snapshot, err
}

// ended returns the end of the server in place of an error that it has caused.
func ended(server tmux.Server, err error) error {
	if gone := tmux.GoneError(""); errors.As(err, &gone) || !proc.Alive(server.PID) {
		return errors.New("the tmux server has ended")
	}
	return err
}

func (w *watcher) catchUp(snapshot store.Snapshot) error {
	w.panes, w.floor = snapshot.Panes, snapshot.Number
	clear(w.numbers)
	ids := slices.Sorted(maps.Keys(w.printed))
	for _, pane := range core.Ranked(w.panes) {
		if !slices.Contains(ids, pane.ID) {
			ids = append(ids, pane.ID)
		}
	}
	return w.print(snapshot.Number, ids...)
}

func (w *watcher) take(change core.Change) error {
	pane := change.Pane()
	if change.Number <= max(w.floor, w.numbers[pane.ID]) {
		return nil
	}
	w.numbers[pane.ID] = change.Number
	_, shown := w.printed[pane.ID]
	switch i := slices.IndexFunc(w.panes, func(p core.Pane) bool { return p.ID == pane.ID }); {
	case i < 0:
		w.panes = append(w.panes, pane)
	case shown: // a writer may see a linked window in another session
		w.panes[i].Record = pane.Record
	default:
		w.panes[i] = pane
	}
	return w.print(change.Number, pane.ID)
}

// print writes a line for each of the panes that is not as it was last printed.
func (w *watcher) print(number int, ids ...string) error {
	agents := slices.DeleteFunc(core.Ranked(store.Named(w.panes)), func(pane core.Pane) bool { return !slices.Contains(ids, pane.ID) })
	details := Details(agents)
	for _, id := range ids {
		line := watched{Change: number}
		before, shown := w.printed[id]
		if shown {
			line.Before = &before
		}
		if i := slices.IndexFunc(agents, func(pane core.Pane) bool { return pane.ID == id }); i >= 0 {
			line.listed = list(agents[i], details[id])
			w.printed[id] = line.listed
		} else if shown {
			line.listed = before
			line.State, line.Since, line.Message, line.Unseen = string(core.StatusGone), time.Now().Unix(), "", false
			delete(w.printed, id)
		}
		if line.listed != before {
			if err := format.JSON(w.out, line); err != nil {
				return err
			}
		}
	}
	return nil
}
