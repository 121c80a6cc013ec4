package roster

import (
	"context"

	"tmux-agent-state/core"
	"tmux-agent-state/core/store"
	"tmux-agent-state/core/stream"
	"tmux-agent-state/tmux"
)

// SetMuted turns a pane's alerts off or on.
func SetMuted(ctx context.Context, server tmux.Server, pane string, muted bool) error {
	return set(ctx, server, tmux.SetOnPane(pane, store.MutedOption, map[bool]string{true: "1"}[muted]))
}

// SetName gives a pane the person's name for it, or with "" takes that away.
func SetName(ctx context.Context, server tmux.Server, pane, name string) error {
	return set(ctx, server, tmux.SetOnPane(pane, store.LabelOption, core.SanitizeLine(name)))
}

// set tells the heartbeat, since the summary or another board may show the option.
func set(ctx context.Context, server tmux.Server, command tmux.Command) error {
	if err := server.Exec(ctx, command); err != nil {
		return err
	}
	return stream.Send(server, stream.Call{Kind: stream.Reread})
}
