package roster

import (
	"context"
	"errors"
	"fmt"
	"strconv"

	"tmux-agent-state/core"
	"tmux-agent-state/core/act/report"
	"tmux-agent-state/core/decide/state"
	"tmux-agent-state/core/keep/saved"
	"tmux-agent-state/core/keep/store"
	"tmux-agent-state/core/plumbing/stream"
	"tmux-agent-state/tmux"
)

// SetMuted turns a pane's alerts off or on.
func SetMuted(ctx context.Context, server tmux.Server, pane string, muted bool) error {
	return set(ctx, server, tmux.SwitchOnPane(pane, store.MutedOption, muted))
}

// SetName gives a pane the person's name for it, or with "" takes that away. It takes no name from another agent.
func SetName(ctx context.Context, server tmux.Server, pane, name string) error {
	name = core.SanitizeLine(name)
	snapshot, err := store.Read(ctx, server, "")
	if err != nil {
		return err
	}
	for _, other := range store.Named(snapshot.Panes) {
		if other.ID != pane && other.Held.Name == name && name != "" && !other.Crashed() {
			return fmt.Errorf("the agent in %s is called %s; give that one another name first", other.ID, name)
		}
	}
	err = set(ctx, server, tmux.SetOnPane(pane, store.LabelOption, name), tmux.SetOnPane(pane, store.HeldNameOption, ""))
	if err == nil {
		saved.Rename(saved.Identify(server), pane, name)
	}
	return err
}

// SetHidden puts an agent aside until it is no longer as pane has it, or brings it back.
func SetHidden(ctx context.Context, server tmux.Server, pane core.Pane, hidden bool) error {
	value := ""
	if hidden {
		value = strconv.FormatInt(int64(pane.Changed), 10)
	}
	return set(ctx, server, tmux.SetOnPane(pane.ID, store.HiddenOption, value))
}

// ToggleSeen marks an idle agent as seen, or as unseen with no alert.
func ToggleSeen(ctx context.Context, server tmux.Server, shown core.Pane) error {
	return edit(ctx, server, shown, func(pane core.Pane) (core.Record, error) {
		switch {
		case pane.Unseen:
			pane.Unseen = false
		case pane.State() != core.Idle:
			return pane.Record, errors.New("only an idle agent can be marked as unseen")
		case pane.Watched:
			return pane.Record, errors.New("its pane is in front of you, so it counts as seen")
		default:
			pane.Unseen, pane.NoAlert = true, core.NoAlertQuiet
		}
		return pane.Record, nil
	})
}

// Dismiss takes away the mark of a failure.
func Dismiss(ctx context.Context, server tmux.Server, shown core.Pane) error {
	return edit(ctx, server, shown, func(pane core.Pane) (core.Record, error) {
		if !pane.Failure() {
			return pane.Record, errors.New("it has no failure to dismiss")
		}
		return state.Dismiss(pane.Record), nil
	})
}

// edit changes a record, unless that has news which the person was not shown.
func edit(ctx context.Context, server tmux.Server, shown core.Pane, decide func(core.Pane) (core.Record, error)) error {
	var refusal error
	err := report.Change(ctx, server, store.Request{Target: shown.ID}, func(pane core.Pane, _ state.Moment) core.Record {
		if pane.Changed != shown.Changed {
			refusal = errors.New("it has just changed")
			return pane.Record
		}
		pane.Record, refusal = decide(pane)
		return pane.Record
	})
	return errors.Join(err, refusal)
}

// set tells the heartbeat, since the summary or another board may show the option.
func set(ctx context.Context, server tmux.Server, commands ...tmux.Command) error {
	if err := server.Exec(ctx, commands...); err != nil {
		return err
	}
	return stream.Send(server, stream.Call{Kind: stream.Reread})
}
