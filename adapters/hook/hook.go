// Package hook is the main of every agent-hook program. An agent takes a hook's
// error as a veto and its output as input, so nothing here fails or prints.
package hook

import (
	"context"
	"errors"
	"os"
	"sync"
	"time"

	"tmux-agent-state/adapters/describe"
	"tmux-agent-state/adapters/source"
	"tmux-agent-state/core"
	"tmux-agent-state/core/keep/errlog"
	"tmux-agent-state/core/keep/store"
	"tmux-agent-state/core/observe/proc"
	"tmux-agent-state/core/plumbing/config"
	"tmux-agent-state/core/plumbing/stream"
	"tmux-agent-state/tmux"
)

// deadline is how long a hook waits for its input and for tmux. On a machine too busy for that, it ends after twice as long.
const deadline = 850 * time.Millisecond

// Main is the main of a program that is one agent's hook, and links no other agent. extend is the agent's own Go.
func Main(description config.Agent, extend func(*source.Described)) {
	agent := describe.Agent(description)
	extend(&source.Described{Agent: &agent}) // a hook opens no source, so it needs none of their patterns
	Run(agent)
}

// Run reads standard input, which holds the payload of one call, or the events of an agent that has a plugin of ours.
func Run(agent core.Agent) {
	if agent.Stream != nil {
		runStream(agent)
	} else {
		runOnce(agent)
	}
}

func runOnce(agent core.Agent) {
	began := core.At(time.Now())
	ctx, cancel := context.WithTimeout(context.Background(), deadline)
	defer cancel()
	time.AfterFunc(2*deadline, func() { os.Exit(0) })
	guard(agent, func() error {
		server, inside := store.Current()
		late := time.AfterFunc(deadline, func() {
			if inside {
				errlog.Error(agent.Name+" hook", errors.New("no whole payload came on standard input"))
			}
			os.Exit(0)
		})
		payload, err := readObject(os.Stdin)
		late.Stop()
		switch {
		case !inside && err == nil && agent.Outside != nil:
			return handleOutside(ctx, agent, payload, began)
		case !inside:
			return nil
		case err != nil:
			return err
		}
		return handle(ctx, server, agent, payload, began)
	})
}

// guard logs what goes wrong in work, a panic too.
func guard(agent core.Agent, work func() error) {
	defer func() {
		if cause := recover(); cause != nil {
			errlog.Error(agent.Name+" hook", errlog.Panic(cause))
		}
	}()
	if err := work(); err != nil {
		errlog.Error(agent.Name+" hook", err)
	}
}

func handle(ctx context.Context, server tmux.Server, agent core.Agent, payload string, began core.UnixMicro) error {
	errlog.Payload(agent.Name, payload)
	ancestors := sync.OnceValue(proc.Above)
	var news stream.Call
	report, ok := agent.Hook(core.Call{Payload: payload, Getenv: os.Getenv, Ancestors: ancestors, Peers: func() []core.Pane {
		// The hook of a daemon that has outlived its server is about the one that has the socket now.
		snapshot, _ := store.Read(ctx, server, "")
		server.PID, news = snapshot.Server.PID, stream.Call{Kind: stream.Discover, Agent: agent.Name}
		return peers(snapshot.Panes, agent)
	}})
	if !ok {
		return stream.Send(server, news)
	}
	report.At = began
	if report.State == core.Blocked && report.Payload == "" {
		report.Payload = payload
	}
	if report.Pane == "" {
		if report, ok = place(report, agent, ancestors(), server); !ok {
			return nil
		}
	}
	_, err := send(ctx, server, agent, report)
	return err
}

func peers(all []core.Pane, agent core.Agent) []core.Pane {
	tree := sync.OnceValue(proc.ReadTree)
	var panes []core.Pane
	for _, pane := range all {
		if !pane.HasActiveOwner() {
			if _, process, found := tree().Find(pane.PID, []core.Agent{agent}); found {
				pane.Agent, pane.Owner = agent.Name, process.ProcessID
			}
		}
		if pane.Agent == agent.Name && pane.Owner.PID != 0 {
			panes = append(panes, pane)
		}
	}
	return panes
}
