package store

import (
	"context"
	"strings"

	"tmux-agent-state/core"
	"tmux-agent-state/tmux"
)

// relayRow has a pane's path only if that is a core.Relay, and no more of it than one can be.
type relayRow struct {
	Path string `tmux:"?#{m:agent-state:*,#{pane_path}},#{=4096:pane_path},"`
}

type titleRow struct {
	Pane  string `tmux:"pane_id"`
	Title string `tmux:"pane_title"`
	relayRow
}

// Screens returns what each of the panes shows, by id, from one run of tmux. A pane that could not be read is left out.
func Screens(ctx context.Context, server tmux.Server, panes ...string) map[string]core.Screen {
	var commands []tmux.Command
	for _, pane := range panes {
		commands = append(commands, tmux.Print[titleRow](pane), tmux.Command{"capture-pane", "-p", "-t", pane}, tmux.Command{"capture-pane", "-p", "-J", "-t", pane})
	}
	printed, _ := server.AskEach(ctx, commands)
	screens := map[string]core.Screen{}
	for ; len(printed) >= 3; printed = printed[3:] {
		if row := tmux.Row[titleRow](printed[0]); row.Pane != "" && printed[1] != "" {
			screens[row.Pane] = core.Screen{Title: row.Title, Path: row.Path, Text: strings.Clone(printed[1]), Unwrapped: strings.Clone(printed[2])}
		}
	}
	return screens
}
