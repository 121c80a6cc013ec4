// Package roster is the list of a server's agents, as list and the board show it.
package roster

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"tmux-agent-state/adapters"
	"tmux-agent-state/cmd/agent-state/internal/format"
	"tmux-agent-state/core"
	"tmux-agent-state/core/proc"
	"tmux-agent-state/core/wake"
	"tmux-agent-state/tmux"
)

// Empty says how to get an agent on the list.
const Empty = `No agents in this tmux server.
Start one in a pane, such as claude, codex, gemini, opencode or pi.
If one is running already, agent-state doctor says why it is not here.`

// Roster is a server's agents at one moment.
type Roster struct {
	// Agents are in the order of core.Ranked.
	Agents []core.Pane
	Looks  map[core.Status]tmux.Look
	// Snapshot has the other panes too.
	tmux.Snapshot
}

// Read returns the roster, from one run of tmux and no file.
func Read(ctx context.Context, server tmux.Server) (Roster, error) {
	snapshot, looks, err := server.Overview(ctx)
	if err != nil {
		return Roster{}, fmt.Errorf("%w; run this inside tmux, or start tmux first", err)
	}
	snapshot.Server.Socket = cmp.Or(server.Socket, snapshot.Server.Socket) // the server's own word for it may be a relative path
	roster := Roster{Agents: core.Ranked(snapshot.Panes), Looks: looks, Snapshot: snapshot}
	if len(roster.Agents) > 0 {
		_ = wake.Call(snapshot.Server, wake.Exist) // were it killed, the states would stand still
	}
	return roster, nil
}

// ErrUnknown is Find's error when no agent fits.
var ErrUnknown = errors.New("no agent has the pane or the name")

// Find returns the one agent that a person means: by pane id, place, name or kind of agent, in that order.
func (r Roster) Find(wanted string) (core.Pane, error) {
	for _, key := range []func(core.Pane) string{
		func(p core.Pane) string { return p.ID },
		Place,
		core.Pane.Name,
		func(p core.Pane) string { return p.Agent },
	} {
		var ids []string
		var found core.Pane
		for _, pane := range r.Agents {
			if key(pane) == wanted && wanted != "" {
				found, ids = pane, append(ids, pane.ID)
			}
		}
		if len(ids) == 1 {
			return found, nil
		}
		if len(ids) > 1 {
			return core.Pane{}, fmt.Errorf("%q fits %d agents; give one of their panes: %s", wanted, len(ids), strings.Join(ids, " "))
		}
	}
	return core.Pane{}, fmt.Errorf("%w %q; agent-state list shows those there are", ErrUnknown, wanted)
}

// Place returns a pane's session and window, such as main:2.
func Place(pane core.Pane) string {
	return fmt.Sprintf("%s:%d", core.SanitizeLine(pane.Session), pane.WindowIndex)
}

// Age returns how long an agent has been in its state, if that is known.
func Age(pane core.Pane, now time.Time) string {
	if pane.Since == 0 {
		return ""
	}
	return format.Span(now.Sub(time.Unix(pane.Since, 0)))
}

var native = sync.OnceValue(adapters.Native)

// Adapter returns a pane's adapter, which is zero if its agent has none.
func Adapter(pane core.Pane) core.Agent {
	if i := slices.IndexFunc(native(), func(agent core.Agent) bool { return agent.Name == pane.Agent }); i >= 0 {
		return native()[i]
	}
	return core.Agent{}
}

// Detail is what has to be read from files.
type Detail struct {
	core.Usage
	Branch string
}

// Details reads each agent's Detail, by pane id.
func Details(agents []core.Pane) map[string]Detail {
	details, branches := map[string]Detail{}, map[string]string{}
	for _, pane := range agents {
		if _, read := branches[pane.Dir]; !read {
			branches[pane.Dir] = branch(pane.Dir)
		}
		detail := Detail{Usage: pane.Usage, Branch: branches[pane.Dir]}
		if usage := Adapter(pane).Usage; usage != nil {
			detail.Usage = usage(pane, proc.Env(pane.Owner.PID))
		}
		detail.Model = core.SanitizeLine(detail.Model)
		details[pane.ID] = detail
	}
	return details
}

// Context returns the tokens in use, out of the window if that is known: 93k/1M.
func (d Detail) Context() string {
	switch {
	case d.Used <= 0:
		return ""
	case d.Window <= 0:
		return format.Tokens(d.Used)
	}
	return format.Tokens(d.Used) + "/" + format.Tokens(d.Window)
}
