package heartbeat

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"os"
	"time"

	"tmux-agent-state/core"
	"tmux-agent-state/core/act/display"
	"tmux-agent-state/core/act/report"
	"tmux-agent-state/core/keep/errlog"
	"tmux-agent-state/core/keep/saved"
	"tmux-agent-state/core/keep/store"
	"tmux-agent-state/core/keep/transcript"
	"tmux-agent-state/core/observe/proc"
	"tmux-agent-state/core/observe/watch"
	"tmux-agent-state/core/plumbing/config"
	"tmux-agent-state/core/plumbing/paths"
	"tmux-agent-state/core/plumbing/rundir"
	"tmux-agent-state/core/plumbing/stream"
	"tmux-agent-state/tmux"
)

// Run serves until nothing is left to do or the server has gone. If the server has a heartbeat, Run only passes its call on.
func Run(server tmux.Server, agents func(config.Config) core.Registry) error {
	var call stream.Call
	_ = json.Unmarshal([]byte(os.Getenv(stream.FirstCallVariable)), &call)
	for _, name := range append(stream.SoundVariables, stream.FirstCallVariable) { // they are one caller's, and we serve all
		_ = os.Unsetenv(name)
	}
	if err := rundir.Check(server); err != nil {
		errlog.Error("agent-heartbeat", err)
	}
	rundir.Clean(server, false)
	s := &realSystem{listener: newListener(server), agents: agents, watchers: watch.New(watch.ThisMachine(server), nil)}
	err := s.listen(call)
	if err == nil {
		s.packageWatch = watchPackage(server)
		err = Serve(withStrip{s}, s.watchers, call, s.calls)
	}
	s.endRelay()
	s.close()
	for len(s.calls) > 0 && err == nil { // they came as we were leaving
		if missed := <-s.calls; missed.Kind != stream.Exit {
			err = stream.Send(server, missed)
		}
	}
	if s.transcripts != nil { // before the cleaning, which removes opencode's record
		s.transcripts.Close()
	}
	if !proc.Alive(server.PID) {
		s.keeper.ServerEnded()
		rundir.Clean(server, true)
	}
	if errors.Is(err, errRunning) || errors.Is(err, errExit) || errors.Is(err, store.ErrOtherServer) {
		return nil
	}
	return err
}

// realSystem is the system outside tests.
type realSystem struct {
	*listener
	relayer
	agents   func(config.Config) core.Registry
	registry core.Registry
	watchers *watch.Set
	config   config.Cache
	keeper   saved.Keeper
	// adopted is true once the server has said where its config is.
	adopted bool
	// titles tells tmux of the agents' titles, with the next update.
	titles       tmux.Command
	transcripts  *transcript.Keeper
	outside      []core.Pane
	phone        phoneKeeper
	stripKeeper  stripKeeper
	packageWatch packageWatch
}

func (s *realSystem) Check() error {
	if !proc.Alive(s.server.PID) {
		return errExit
	}
	if err := s.checkPackage(); err != nil {
		return err
	}
	s.keeper.Retry()
	if err := s.phone.check(s.server, s.config.Config.Alerts); err != nil {
		s.Log(err)
	}
	return s.restoreFiles()
}

func (s *realSystem) Needed() bool { return s.hasFollowers() || s.keeper.Pending() }

func (s *realSystem) Agents() core.Registry { return s.registry }

func (s *realSystem) ShowOutside(sessions []core.Pane) { s.outside = sessions }

func (*realSystem) Log(err error) { errlog.Error("agent-heartbeat", err) }

func (s *realSystem) Settings() (_ config.Config, changed bool) {
	changed = s.adopted && s.config.Refresh(paths.Config())
	if changed {
		s.registry = s.agents(s.config.Config)
		s.watchers.Configure(s.registry, s.config.Config)
		s.titles = display.WatchTitles(s.registry, s.config.Config.Remote)
		s.keeper.Kinds = s.registry
	}
	return s.config.Config, changed
}

func (s *realSystem) Update(ctx context.Context, decide func(store.Snapshot) store.Edit) (store.Result, error) {
	began := time.Now()
	s.stripKeeper.reading = true
	defer func() { s.stripKeeper.reading = false }()
	result, err := store.Update(ctx, s.server, store.Request{More: display.Query()}, func(snapshot store.Snapshot) store.Edit {
		snapshot.AdoptFolders()
		s.adopted = true
		edit := decide(snapshot)
		panes := append(core.After(snapshot.Panes, edit.Changes), s.outside...)
		numbers, renumber := snapshot.Renumber(panes)
		panes = numbers.On(panes)
		edit.Lines = append(edit.Lines, renumber...)
		for i, change := range edit.Changes {
			edit.Changes[i].Before.Number = cmp.Or(numbers[change.Before.ID], change.Before.Number)
		}
		s.publishSnapshot(stream.Snapshot{Number: snapshot.Number, Panes: numbers.On(snapshot.Panes), Outside: numbers.On(s.outside)}, began)
		s.keepTranscripts(snapshot.Panes)
		s.phone.see(panes)
		edit.Lines = append(edit.Lines, display.Refresh(snapshot.Printed, panes)...)
		edit.Lines = append(edit.Lines, s.stripKeeper.see(snapshot, panes)...)
		edit.Lines = append(edit.Lines, s.keeper.Announce(snapshot)...)
		if s.titles != nil {
			edit.Lines, s.titles = append(edit.Lines, []tmux.Command{s.titles}), nil
		}
		return edit
	})
	if err == nil && !result.Done { // the server has no session
		s.publishSnapshot(stream.Snapshot{}, began)
	}
	if result.Done {
		_ = s.server.ExecEach(ctx, s.keeper.Keep(result.Snapshot, s.config.Config.History)) // the server may be on its way out
	}
	report.Record(result, s.config.Config)
	return result, err
}
