package heartbeat

import (
	"context"
	"slices"

	"tmux-agent-state/core"
	"tmux-agent-state/core/act/display"
	"tmux-agent-state/core/keep/store"
	"tmux-agent-state/core/plumbing/stream"
	"tmux-agent-state/tmux"
)

// stripKeeper keeps the strip in step with the tabs. The read after a hook's change waits for the alert to settle,
// which is too late, and an earlier one would cost tmux as much again. So the change is put into the panes of the last read.
type stripKeeper struct {
	strip display.Strip
	panes []core.Pane
	// reading is true during an Update, and heard holds the changes that come in meanwhile.
	reading bool
	heard   []core.Change
}

// see takes the panes of a read, and returns the line that lists them.
func (k *stripKeeper) see(snapshot store.Snapshot, panes []core.Pane) [][]tmux.Command {
	newer := slices.DeleteFunc(k.heard, func(change core.Change) bool {
		return change.Number <= snapshot.Number || change.Before.Number == 0
	})
	k.strip, k.panes, k.heard = display.ReadStrip(snapshot.Printed), core.After(panes, newer), nil
	if line := k.strip.Show(k.panes); line != nil {
		return [][]tmux.Command{line}
	}
	return nil
}

// withStrip is the system with each change shown in the strip as it is published.
type withStrip struct{ *realSystem }

func (s withStrip) Publish(change core.Change) {
	s.realSystem.Publish(change)
	k := &s.stripKeeper
	numbered := slices.ContainsFunc(k.panes, func(pane core.Pane) bool { return pane.ID == change.Before.ID && pane.Number > 0 })
	switch {
	case k.reading:
		k.heard = append(k.heard, change)
	case !k.strip.On():
	case numbered:
		k.panes = core.After(k.panes, []core.Change{change})
		if len(s.calls) == 0 {
			s.showStrip()
		} else { // a burst shares one read
			s.askForRead()
		}
	case change.After.State() != core.None: // only a read gives it a name and a number
		s.askForRead()
	}
}

func (s withStrip) showStrip() {
	if line := s.stripKeeper.strip.Show(s.stripKeeper.panes); line != nil {
		ctx, cancel := context.WithTimeout(context.Background(), tmux.Deadline)
		defer cancel()
		_ = s.server.ExecEach(ctx, line) // the next read tries again
	}
}

func (s withStrip) askForRead() {
	select {
	case s.calls <- stream.Call{Kind: stream.Reread}:
	default:
	}
}
