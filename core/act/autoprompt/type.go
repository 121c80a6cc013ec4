package autoprompt

import (
	"context"
	"errors"
	"time"

	"tmux-agent-state/core"
	"tmux-agent-state/core/act/input"
	"tmux-agent-state/core/decide/auto"
	"tmux-agent-state/core/keep/history"
	"tmux-agent-state/core/keep/store"
	"tmux-agent-state/tmux"
)

// Type carries out what auto-continue has decided, if the pane is still as it was decided on.
// It returns the turn that it began, or why it typed nothing. With keepHistory, it notes what it typed.
func Type(target input.Target, pane core.Pane, action auto.Action, keepHistory bool) (turn int, refusal error) {
	ctx, cancel := context.WithTimeout(context.Background(), tmux.Deadline)
	defer cancel()
	text := target.Agents.Of(pane).Typing.Compact
	if action == auto.Continue {
		text, refusal = store.AutoText(ctx, target.Server, pane.ID)
	}
	if refusal != nil || text == "" { // an agent may have no command to compact
		return 0, refusal
	}
	began := core.At(time.Now())
	turn, err := target.SendNow(ctx, text, func(now core.Pane) error {
		if !auto.StillHolds(pane, now, core.At(time.Now())) {
			return errors.New("the agent has just changed")
		}
		return nil
	})
	if err != nil && !errors.Is(err, input.ErrUnconfirmed) {
		return 0, err
	}
	if keepHistory {
		history.AddTyped(target.Server.PID, pane, "auto", text, began)
	}
	return turn, nil
}
