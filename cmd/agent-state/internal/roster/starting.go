package roster

import (
	"errors"

	"tmux-agent-state/core"
	"tmux-agent-state/core/observe/proc"
	"tmux-agent-state/core/plumbing/stream"
)

// Unlisted tells of the panes that a target fits and that have no agent on the list: whether there is any, and whether an
// agent's process runs in one.
func (r Roster) Unlisted(wanted string) (fits, starting bool) {
	tree := proc.ReadTree()
	for _, pane := range r.Panes {
		if pane.State() != core.None || pane.Phase == core.PhaseSuspended || pane.Dead {
			continue
		}
		agent, _, found := tree.Find(pane.PID, r.App.Agents)
		pane.Agent = agent.Name
		if _, err := core.Find([]core.Pane{pane}, wanted); !errors.Is(err, core.ErrUnknown) {
			fits, starting = fits || !pane.Crashed(), starting || found
		}
	}
	if starting { // tmux does not wake the heartbeat for a window that has a name
		_ = stream.Send(r.Server, stream.Call{Kind: stream.Discover})
	}
	return fits, starting
}
