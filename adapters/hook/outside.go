package hook

import (
	"context"
	"errors"
	"os"
	"slices"
	"sync"

	"tmux-agent-state/core"
	"tmux-agent-state/core/observe/proc"
	"tmux-agent-state/core/plumbing/stream"
	"tmux-agent-state/tmux"
)

// handleOutside is for a hook that runs outside tmux. If it is a background session's, every server hears its report,
// and the one in which the person has typed last is to alert.
func handleOutside(ctx context.Context, agent core.Agent, payload string, began core.UnixMicro) error {
	folder := agent.Folder(os.Getenv)
	sessions := agent.Outside(folder)
	if len(sessions) == 0 {
		return nil
	}
	noPeers := func() []core.Pane { return nil }
	report, ok := agent.Hook(core.Call{Payload: payload, Getenv: os.Getenv, Ancestors: sync.OnceValue(proc.Above), Peers: noPeers})
	own := slices.IndexFunc(sessions, func(session core.Background) bool { return session.Process.PID == report.Owner.PID })
	if !ok || own < 0 || sessions[own].Spare && !report.State.Active() {
		return nil
	}
	report.At = began
	report.Claim, report.Conversation = report.Sanitized(), core.Conversation{}.With(report.Conversation)
	var errs []error
	for i, server := range ourServers(ctx) {
		news := core.OutsideNews{Folder: core.AgentFolder{Agent: agent.Name, Path: folder}, Report: &report, Silent: i > 0}
		errs = append(errs, stream.Send(server.Server, stream.Call{Kind: stream.Discover, Outside: &news}))
	}
	return errors.Join(errs...)
}

type serverRow struct {
	PID  int    `tmux:"pid"`
	Home string `tmux:"@agent_home"`
}

type usedServer struct {
	tmux.Server
	lastKey int64
}

// ourServers returns the user's servers that have loaded the plugin, the last used first. One that is stalled is left out.
func ourServers(ctx context.Context) []usedServer {
	ctx, cancel := context.WithTimeout(ctx, deadline*3/4)
	defer cancel()
	sockets := tmux.Sockets()
	servers := make([]usedServer, len(sockets))
	var asked sync.WaitGroup
	for i, server := range sockets {
		asked.Go(func() {
			printed, _ := server.Query(ctx, tmux.Print[serverRow](), tmux.ListClients())
			if row := tmux.Row[serverRow](printed); row.Home != "" {
				servers[i].Server = tmux.Server{Socket: server.Socket, PID: row.PID}
			}
			for _, client := range tmux.Rows[tmux.Client](printed) {
				if client.HasPerson() {
					servers[i].lastKey = max(servers[i].lastKey, client.LastKey)
				}
			}
		})
	}
	asked.Wait()
	servers = slices.DeleteFunc(servers, func(server usedServer) bool { return server.PID == 0 })
	slices.SortStableFunc(servers, func(a, b usedServer) int { return int(b.lastKey - a.lastKey) })
	return servers
}
