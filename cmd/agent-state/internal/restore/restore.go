// Package restore starts the agents that were lost or have crashed, each in its own conversation.
package restore

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"tmux-agent-state/adapters"
	"tmux-agent-state/cmd/agent-state/internal/roster"
	"tmux-agent-state/core"
	"tmux-agent-state/core/proc"
	"tmux-agent-state/core/saved"
	"tmux-agent-state/core/store"
	"tmux-agent-state/core/stream"
	"tmux-agent-state/tmux"
)

// patience is how long a process is given to end or to start.
const patience = 5 * time.Second

// ErrOpen means that the agent has come back in the meantime.
var ErrOpen = errors.New("it is open already")

// Ended returns a server's agents that could be reopened. It makes this program use the server's folders, as the heartbeat does.
func Ended(ctx context.Context, server tmux.Server) ([]saved.Agent, error) {
	snapshot, err := store.Read(ctx, server, "", tmux.ShowEnvironment()...)
	if err != nil {
		return nil, err
	}
	snapshot.AdoptFolders()
	return slices.DeleteFunc(saved.Ended(snapshot.Server.Socket, adapters.Current()), func(agent saved.Agent) bool {
		return slices.ContainsFunc(snapshot.Panes, func(pane core.Pane) bool {
			return agent.SessionID != "" && pane.Conversation.ID == agent.SessionID && pane.Agent == agent.Agent && !pane.Crashed()
		})
	}), nil
}

// Reopen starts an agent, and returns its pane.
func Reopen(ctx context.Context, server tmux.Server, agent saved.Agent) (string, error) {
	line, err := Command(agent)
	if err != nil {
		return "", err
	}
	if !await(ctx, func() bool { return !agent.Runs() }) {
		return "", fmt.Errorf("it still runs, as process %d", agent.Process.PID)
	}
	lock, err := os.Open(saved.Folder())
	if err != nil {
		return "", err
	}
	defer lock.Close()
	for syscall.Flock(int(lock.Fd()), syscall.LOCK_EX|syscall.LOCK_NB) == syscall.EWOULDBLOCK && ctx.Err() == nil {
		time.Sleep(20 * time.Millisecond)
	}
	if ended, err := Ended(ctx, server); err != nil {
		return "", err
	} else if !slices.ContainsFunc(ended, func(other saved.Agent) bool { return other.Key == agent.Key }) {
		return "", ErrOpen
	}
	pane, err := paneFor(ctx, server, agent)
	if err != nil {
		return "", err
	}
	if old, err := store.Read(ctx, server, agent.Pane); err == nil && agent.Server == saved.Identify(server) && len(old.Panes) == 1 && old.Panes[0].Crashed() {
		_ = roster.Dismiss(ctx, server, old.Panes[0]) // else it would be listed twice
	}
	// The file comes first, so that a restore that is killed here cannot lead to a second start.
	shell, _ := proc.Read(pane.PID)
	agent.Server, agent.Pane, agent.Process, agent.Reopened = saved.Identify(server), pane.ID, shell.ProcessID, core.At(time.Now())
	if err := agent.Write(); err != nil {
		return "", err
	}
	buffer := "agent-state-" + tmux.Nonce // keys would go to every pane that is synchronized, and a paste does not
	return pane.ID, server.Exec(ctx,
		tmux.SetOnPane(pane.ID, store.LabelOption, agent.Label),
		tmux.SwitchOnPane(pane.ID, store.MutedOption, agent.Muted),
		tmux.SwitchOnPane(pane.ID, store.AutoOption, agent.Auto),
		store.SetAutoState(pane.ID, core.AutoState{Since: agent.Reopened}),
		tmux.Command{"set-buffer", "-b", buffer, line + "\n"},
		tmux.Command{"paste-buffer", "-d", "-b", buffer, "-t", pane.ID})
}

// AwaitStart has the heartbeat look once the reopened agents run. tmux does not wake it for a window that has a name.
func AwaitStart(ctx context.Context, server tmux.Server, panes ...string) {
	snapshot, _ := store.Read(ctx, server, "")
	await(ctx, func() bool {
		tree := proc.ReadTree()
		return !slices.ContainsFunc(panes, func(id string) bool {
			pane, _ := snapshot.Pane(id)
			_, _, found := tree.Find(pane.PID, adapters.Current())
			return !found
		})
	})
	_ = stream.Send(server, stream.Call{Kind: stream.Discover})
}

// paneFor returns the agent's pane if tmux-resurrect has brought it back, and else a new one.
func paneFor(ctx context.Context, server tmux.Server, agent saved.Agent) (core.Pane, error) {
	snapshot, err := store.Read(ctx, server, "")
	if err != nil {
		return core.Pane{}, err
	}
	session, index := "="+agent.Session+":", strconv.Itoa(agent.WindowIndex)
	for _, pane := range snapshot.Panes {
		if pane.Session != agent.Session || pane.WindowIndex != agent.WindowIndex {
			continue
		}
		if index = ""; pane.Index == agent.PaneIndex && pane.Dir == agent.Dir && resurrected(pane) && await(ctx, func() bool { return idle(pane) }) {
			return pane, nil
		}
	}
	create := tmux.Command{"new-window", "-t", session + index}
	if server.Exec(ctx, tmux.Command{"has-session", "-t", session}) != nil {
		create = tmux.Command{"new-session", "-s", tmux.Literal(agent.Session)}
	}
	if agent.Window != "" {
		create = append(create, "-n", tmux.Literal(agent.Window))
	}
	printed, err := server.Run(ctx, append(create, "-d", "-c", tmux.Literal(agent.Dir), "-P", "-F", tmux.Format[made]()))
	row := tmux.Row[made](printed)
	pane := core.Pane{ID: row.ID, PID: row.PID}
	if err == nil && !await(ctx, func() bool { return idle(pane) }) {
		err = fmt.Errorf("its new window, %s, does not hold a shell that waits for a command; restore --dry-run shows what to run", pane.ID)
	}
	return pane, err
}

type made struct {
	ID  string `tmux:"pane_id"`
	PID int    `tmux:"pane_pid"`
}

// resurrected reports whether we run from tmux-resurrect's hook, and the pane is younger than that run.
// An older one is the person's, and may hold half a command.
func resurrected(pane core.Pane) bool {
	shell, _ := proc.Read(pane.PID)
	return slices.ContainsFunc(proc.Ancestors(os.Getppid()), func(above core.Process) bool {
		return strings.Contains(above.Path(), "resurrect") && strings.HasSuffix(above.Path(), "/scripts/restore.sh") && shell.Start >= above.Start
	})
}

// idle reports whether a pane holds a shell that runs nothing.
func idle(pane core.Pane) bool {
	family := proc.ReadTree().Family(pane.PID)
	return len(family) > 0 && !slices.ContainsFunc(family, func(member core.Process) bool { return member.Terminal && !member.IsShell() })
}

func await(ctx context.Context, done func() bool) bool {
	for end := time.Now().Add(patience); !done(); time.Sleep(100 * time.Millisecond) {
		if ctx.Err() != nil || time.Now().After(end) {
			return false
		}
	}
	return true
}
