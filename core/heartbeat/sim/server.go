package sim

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"tmux-agent-state/core"
	"tmux-agent-state/core/decide/alert"
	"tmux-agent-state/core/decide/auto"
	"tmux-agent-state/core/heartbeat"
	"tmux-agent-state/core/keep/store"
	"tmux-agent-state/core/plumbing/config"
	"tmux-agent-state/tmux"
)

// server is the World as a heartbeat.System. It has no client, so it relays nothing, and no agent takes typing.
type server struct{ *World }

func (server) Check() error                           { return nil }
func (server) Needed() bool                           { return false }
func (server) Relay(heartbeat.RelayJob)               {}
func (server) KeepAwake(context.Context) <-chan error { return nil }
func (server) Usage(pane core.Pane) core.Usage        { return pane.Usage }
func (s server) Settings() (config.Config, bool)      { return s.settings, false }

func (server) AutoType(core.Pane, auto.Action) func() (int, error) {
	return func() (int, error) { return 0, errors.New("the agent shows no input box") }
}

func (s server) Agents() core.Registry { return s.setup.Agents }

func (s server) ShowOutside(sessions []core.Pane) { s.locked(func() { s.trace.Outside = sessions }) }

func (s server) Log(err error) { s.locked(func() { s.trace.Log = append(s.trace.Log, err) }) }

func (s server) Publish(change core.Change) {
	s.locked(func() { s.trace.Published = append(s.trace.Published, timed(s.World, change)) })
}

func (s server) Deliver(_ context.Context, job alert.Job, _ []string) string {
	s.locked(func() { s.trace.Alerts = append(s.trace.Alerts, timed(s.World, job)) })
	return "Delivered."
}

func (s server) Update(_ context.Context, decide func(store.Snapshot) store.Edit) (store.Result, error) {
	snapshot, err := s.read()
	if err != nil {
		return store.Result{}, err
	}
	edit := decide(snapshot)
	time.Sleep(s.setup.Latency)

	s.mutex.Lock()
	defer s.mutex.Unlock()
	result := store.Result{Snapshot: snapshot, Done: true}
	for _, change := range slices.DeleteFunc(edit.Changes, func(c core.Change) bool { return !c.Dirty() }) {
		if made, won := s.write(change); won {
			result.Made = append(result.Made, made)
		} else {
			result.Raced = true
			s.trace.Races++
		}
	}
	for _, command := range slices.Concat(edit.Lines...) {
		s.run(command)
	}
	result.Panes = core.After(snapshot.Panes, result.Made)
	return result, nil
}

func (s server) read() (store.Snapshot, error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.trace.Runs++
	if s.faults.Stalled {
		return store.Snapshot{}, errors.New("tmux does not answer")
	}
	var snapshot store.Snapshot
	snapshot.Number, snapshot.Ledger, snapshot.Quiet = s.number, s.options[store.LedgerOption], s.options[store.QuietOption]
	snapshot.Background = s.options[store.OutsideOption]
	for _, pane := range s.panes {
		snapshot.Panes = append(snapshot.Panes, pane.read())
	}
	return snapshot, nil
}

// write stores a change and gives it its number, unless the pane was written to since it was read.
func (w *World) write(change core.Change) (_ core.Change, won bool) {
	if change.After != (core.Record{}) {
		change.After.Revision = change.Before.Revision + 1
	}
	if pane := w.pane(change.Before.ID); pane != nil {
		if pane.row.Record != change.Before.Record {
			return change, false
		}
		pane.row.Record = change.After
	}
	w.number++
	change.Number = w.number
	w.trace.Stored = append(w.trace.Stored, timed(w, change))
	return change, true
}

// run understands only the commands that set and unset options.
func (w *World) run(command tmux.Command) {
	last := len(command) - 1
	switch {
	case command[0] != "set-option":
	case strings.Contains(command[1], "u"):
		delete(w.options, command[last])
	default:
		w.options[command[last-1]] = command[last]
	}
}
