package tmux

import (
	"context"
	"strings"

	"tmux-agent-state/core"
)

// Screens returns what each of the panes shows, by id, from one run of tmux. A pane that is gone is left out.
func (s Server) Screens(ctx context.Context, panes ...string) (map[string]core.Screen, error) {
	var commands []Command
	for _, pane := range panes {
		commands = append(commands,
			Command{"display-message", "-p", "-t", pane, rowEnd + "#{pane_id}" + separator + "#{pane_title}" + separator},
			Command{"capture-pane", "-p", "-t", pane},
			Command{"display-message", "-p", separator},
			Command{"capture-pane", "-p", "-J", "-t", pane})
	}
	text, err := s.runScript(ctx, commands...)
	screens := map[string]core.Screen{}
	for part := range strings.SplitSeq(text, rowEnd) {
		if f := strings.SplitN(strings.Clone(part), separator, 4); len(f) == 4 && len(f[2]) > 1 {
			screens[f[0]] = core.Screen{Title: f[1], Text: f[2][1:], Unwrapped: f[3]}
		}
	}
	return screens, err
}
