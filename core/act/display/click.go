package display

import (
	"context"
	"strings"

	"tmux-agent-state/tmux"
)

const (
	// clickKey is the release, which tmux leaves free. The press stays with tmux or the user.
	clickKey = "MouseUp1Status"
	// clickPrefix stands for the "%" of a pane's id in the name of a range.
	clickPrefix  = "agent_"
	clickSign    = "#{E:@agent_click}"
	clickBinding = "bind-key -T root " + clickKey + " if-shell -F '#{m:" + clickPrefix + "*,#{mouse_status_range}}' { run-shell -C '" + clickSign + "' }\n"
)

// bindClick binds the key if it is free, or unbinds it if it is ours.
func bindClick(ctx context.Context, server tmux.Server, on bool) error {
	listed, err := server.Run(ctx, listKeys)
	switch command, taken := keysOf(listed, "root")[clickKey]; {
	case err != nil:
	case on && !taken:
		_, err = server.Source(ctx, clickBinding)
	case !on && strings.Contains(command, clickSign):
		err = server.Exec(ctx, tmux.Command{"unbind-key", "-T", "root", clickKey})
	}
	return err
}
