package install

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	agentstate "tmux-agent-state"
	"tmux-agent-state/core/act/display"
	"tmux-agent-state/core/keep/store"
	"tmux-agent-state/core/plumbing/rundir"
	"tmux-agent-state/core/plumbing/stream"
	"tmux-agent-state/tmux"
)

// eachServer does work on each running server that has our HOME. One with another HOME is another install's.
func (j *job) eachServer(verb, past string, work func(context.Context, tmux.Info) error) {
	home, _ := os.Stat(os.Getenv("HOME"))
	for _, server := range tmux.Sockets() {
		ctx, cancel := context.WithTimeout(context.Background(), tmux.Deadline)
		info, running, err := server.Info(ctx)
		theirs, _ := os.Stat(info.Env["HOME"])
		switch {
		case !running || !tmux.Supported(info.Version):
		case !os.SameFile(home, theirs):
			j.note("The tmux server at %s has another HOME, and was left alone.", server.Socket)
		default:
			if !j.DryRun {
				err = work(ctx, info)
			}
			if err == nil {
				j.did(verb, past, "the running tmux at "+server.Socket)
			}
		}
		if err != nil && !errors.Is(err, exec.ErrNotFound) {
			j.note("The tmux server at %s is not up to date (%v). It will be once it is restarted.", server.Socket, err)
		}
		cancel()
	}
}

func (j *job) loadServers(conf string, upgraded bool) {
	j.eachServer("update", "updated", func(ctx context.Context, server tmux.Info) error {
		if server.Configs != "" && !readsUsualConf(server) && !isByobu(server) {
			j.note("The tmux at %s was started with %s and not %s. If you start it with -f, add this line there:\n%s",
				server.Socket, server.Configs, conf, TmuxLine())
		}
		if j.Migrate {
			if err := unloadOldVersion(ctx, server.Server); err != nil {
				return err
			}
		}
		if upgraded {
			if err := errors.Join(retire(ctx, server), j.unsetOldDefaults(ctx, server.Server)); err != nil {
				return err
			}
		}
		focusEvents, _ := server.Server.Option(ctx, "focus-events")
		if err := load(ctx, server, ConfPath()); err != nil {
			return err
		}
		if snapshot, _ := store.Read(ctx, server.Server, ""); focusEvents == "off" && len(snapshot.Clients) > 0 {
			j.note("Detach from tmux and attach again. Until then it cannot tell when you switch to another application, so the window in front raises no alert.")
		}
		if !j.keysRead {
			j.keys, j.keysRead = display.BoundKeys(ctx, server.Server), true
		}
		j.mentionUnmarked(ctx, server.Server)
		for _, fault := range display.KeyFaults(ctx, server.Server) {
			j.note("In tmux, %s. To choose another, %s.", fault.Problem, fault.Fix)
		}
		return nil
	})
}

// load has a server read agents.conf. That sets a hook only where there is none, so our older ones go first.
func load(ctx context.Context, server tmux.Info, conf string) error {
	return errors.Join(display.RemoveHooks(ctx, server.Server, display.Hook.Ours), server.Server.Exec(ctx, tmux.Command{"source-file", tmux.Glob(conf)}))
}

// reloadIfLoaded gives a server that uses us the new heartbeat and agents.conf.
func (j *job) reloadIfLoaded(ctx context.Context, server tmux.Info) error {
	if home, err := server.Server.Option(ctx, "@agent_home"); home == "" {
		return err
	}
	return errors.Join(retire(ctx, server), j.unsetOldDefaults(ctx, server.Server), load(ctx, server, ConfPath()))
}

func readsUsualConf(server tmux.Info) bool {
	for _, path := range tmuxConfPaths() {
		if real, _ := filepath.EvalSymlinks(path); strings.Contains(server.Configs, path) || real != "" && strings.Contains(server.Configs, real) {
			return true
		}
	}
	return strings.HasSuffix(server.Configs, "/etc/tmux.conf") // the only one that was there
}

// retire ends the heartbeat that is running now. Any that starts afterwards runs the programs that are there now.
func retire(ctx context.Context, server tmux.Info) error {
	for stream.Try(server.Server, stream.Call{Kind: stream.Exit}) {
		select {
		case <-ctx.Done():
			return errors.New("its heartbeat does not stop")
		case <-time.After(20 * time.Millisecond):
		}
	}
	return nil
}

func unload(ctx context.Context, server tmux.Info) error {
	defer rundir.Clean(server.Server, true)
	return errors.Join(display.RemoveHooks(ctx, server.Server, display.Hook.Ours), retire(ctx, server), display.Unload(ctx, server.Server, string(agentstate.Conf)))
}
