package roster

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"tmux-agent-state/core"
	"tmux-agent-state/core/act/autoprompt"
	"tmux-agent-state/core/act/input"
	"tmux-agent-state/core/keep/store"
	"tmux-agent-state/core/plumbing/stream"
	"tmux-agent-state/tmux"
)

// StartAuto switches auto-continue on afresh, for the conversation in the pane. until may be zero.
func (r Roster) StartAuto(ctx context.Context, pane core.Pane, text autoprompt.Text, until core.UnixMicro) error {
	agent := r.Adapter(pane)
	switch {
	case pane.Remote():
		return fmt.Errorf("%s is known only by its screen, which anything could print, "+
			"so agent-state does not type there unasked", pane.Name())
	case agent.Typing.Box == nil || pane.Reporter != core.FromAgent || pane.Owner.PID == 0 || pane.Headless:
		return fmt.Errorf("agent-state cannot type into %s, so it cannot keep it going", pane.Name())
	}
	_, err := input.Prepare(agent, text.Words)
	if err != nil {
		return err
	}
	order := core.AutoOrder{At: core.At(r.App.Now()), Until: until, Owner: pane.Owner}
	err = store.StartAuto(ctx, r.Server, pane.ID, order, text.Words)
	if err != nil {
		return err
	}
	return stream.Send(r.Server, stream.Call{Kind: stream.Reread})
}

// StopAuto switches auto-continue off.
func StopAuto(ctx context.Context, server tmux.Server, pane core.Pane) error {
	return set(ctx, server, store.StopAuto(pane.ID)...)
}

// AwaitAuto returns the pane once the heartbeat has taken up its auto-continue, or as it is after a few seconds.
func AwaitAuto(ctx context.Context, server tmux.Server, id string) (core.Pane, error) {
	patience, cancel := context.WithTimeout(ctx, 3*time.Second)
	defer cancel()
	for {
		snapshot, err := store.Read(ctx, server, id)
		pane, _ := snapshot.Pane(id)
		known := pane.AutoState.Awake || pane.AutoState.Sleeps != ""
		if err != nil || !pane.Auto || known || patience.Err() != nil {
			return pane, err
		}
		time.Sleep(30 * time.Millisecond)
	}
}

// ProjectAutoFile returns the path of the project's own text for auto-continue, or "".
func ProjectAutoFile(pane core.Pane) string {
	return autoprompt.ProjectFile(cmp.Or(pane.Dir, pane.Conversation.Dir))
}
