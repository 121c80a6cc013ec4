// Command agent-heartbeat corrects what hooks miss, and decides when to alert. tmux and agent-report start it; nobody else needs to.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"syscall"

	"tmux-agent-state/adapters"
	"tmux-agent-state/core/act/display"
	"tmux-agent-state/core/heartbeat"
	"tmux-agent-state/core/keep/errlog"
	"tmux-agent-state/core/keep/store"
	"tmux-agent-state/core/plumbing/config"
	"tmux-agent-state/core/plumbing/paths"
	"tmux-agent-state/core/plumbing/stream"
	"tmux-agent-state/tmux"
)

func main() {
	if server, inside := store.Current(); inside {
		if err := run(server, append(os.Args[1:], "")[0]); err != nil {
			errlog.Error("agent-heartbeat", err)
			fmt.Fprintln(os.Stderr, "agent-heartbeat:", err)
			os.Exit(1)
		}
	}
}

func run(server tmux.Server, flag string) error {
	ctx, cancel := context.WithTimeout(context.Background(), tmux.Deadline)
	defer cancel()
	switch flag {
	case "":
		return stream.Send(server, stream.Call{Kind: stream.Discover})
	case "--look":
		return stream.Send(server, stream.Call{Kind: stream.Reread})
	case "--wake": // as with no flag, but from the background, so this process can be the heartbeat if there is none
		if stream.Try(server, stream.Call{}) {
			return run(server, "")
		}
		_, _ = syscall.Setsid()
		_ = os.Chdir("/")
		fallthrough
	case "--run":
		return heartbeat.Run(server, adapters.Load)
	case "--load": // the part of agents.conf that tmux cannot do itself
		settings, _ := config.Read(paths.Config())
		return errors.Join(server.Exec(ctx, display.WatchTitles(adapters.Load(settings), settings.Remote)), display.WrapTabs(ctx, server), run(server, ""))
	case "--wrap": // a theme has rewritten the status line
		wrapErr := display.WrapTabs(ctx, server)
		return errors.Join(wrapErr, display.PlaceStrip(ctx, server))
	}
	return errors.New("tmux runs this program by itself; see agent-state --help")
}
