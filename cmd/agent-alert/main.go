// Command agent-alert tells the person of changes that they cannot see.
package main

import (
	"context"
	"fmt"
	"os"
	"strconv"
	"strings"
	"sync"
	"time"

	"tmux-agent-state/adapters"
	"tmux-agent-state/core"
	"tmux-agent-state/core/alert/sound"
	"tmux-agent-state/core/config"
	"tmux-agent-state/core/journal"
	"tmux-agent-state/core/paths"
	"tmux-agent-state/core/wake"
	"tmux-agent-state/core/watch"
	"tmux-agent-state/tmux"
)

func main() {
	server, inside := tmux.Current()
	if !inside {
		return
	}
	ctx, cancel := context.WithTimeout(context.Background(), 10*time.Second)
	defer cancel()
	time.Sleep(400 * time.Millisecond)
	var group sync.WaitGroup
	for _, change := range os.Args[1:] {
		group.Go(func() { settle(ctx, server, change) })
	}
	group.Wait()
}

func settle(ctx context.Context, server tmux.Server, change string) {
	id, changed, _ := strings.Cut(change, "@")
	settings, _ := config.Load(paths.Config())
	for ; ctx.Err() == nil; time.Sleep(200 * time.Millisecond) {
		snapshot, _ := server.Read(ctx, id)
		pane, found := snapshot.Pane(id)
		if !found || fmt.Sprint(pane.Changed) != changed || pane.Watched || pane.Muted || pane.State == core.Idle && !pane.Unseen {
			return
		}
		if sight := watch.Once(ctx, server, adapters.All(settings), pane); sight.Life != core.Running || pane.Contradicts(sight.Evidence) {
			continue
		}
		text := strings.NewReplacer("#", "##", "%", "%%").Replace(core.Line(pane.Window + ": " + pane.State.String() + " " + pane.Message))
		for _, client := range snapshot.Clients {
			_, _ = server.Run(ctx, tmux.Command{"display-message", "-t", client.Name, "--", text})
		}
		_ = wake.MakeFolder(server)
		if err := sound.Play(ctx, pane.State, wake.File(server, strconv.Itoa(os.Getpid())+".wav")); err != nil {
			journal.Error("agent-alert", err)
		}
		return
	}
}
