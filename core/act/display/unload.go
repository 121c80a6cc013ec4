package display

import (
	"context"
	"errors"
	"regexp"
	"slices"
	"strings"

	"tmux-agent-state/core/keep/store"
	"tmux-agent-state/tmux"
)

// TourOption, followed by a client's name, holds where its jumps have led.
const TourOption = "@agent_tour_"

// Unload undoes agents.conf, whose text is conf, and clears every pane, once our hooks and the heartbeat have gone.
// It unsets only the names that we set, in the scope that we set them in. Any other option is the user's.
func Unload(ctx context.Context, server tmux.Server, conf string) error {
	commands := allowWake()
	if before, _ := server.Option(ctx, "@agent_focus_events_before"); before == "0" {
		commands = append(commands, tmux.Command{"set-option", "-s", "focus-events", "off"})
	}
	global, window, pane := store.Options()
	global = slices.Concat(global, tmux.Variables[summaryRow](), []string{"@agent_title_class", bordersShown, editsOption, raisedOption, store.AnnouncedOption})
	global = slices.Concat(global, tmux.Variables[troubleRow](), tmux.Variables[stripRow]())
	for _, set := range regexp.MustCompile(`(?m)^set (-\w+) (@\S+) '?(.*?)'?$`).FindAllStringSubmatch(conf, -1) {
		if set[1] == "-ogq" { // a default: any other value is the user's choice
			if value, _ := server.Option(ctx, set[2]); value != set[3] {
				continue
			}
		}
		global = append(global, set[2])
	}
	shown, err := server.Run(ctx, tmux.Command{"show-options", "-g"}, tmux.Command{"list-panes", "-a", "-F", "#{pane_id}"})
	if errors.Is(err, tmux.ErrNoSession) {
		err = nil
	}
	global = append(global, regexp.MustCompile(`(?m)^`+TourOption+`/dev/\S+`).FindAllString(shown, -1)...)
	unset := func(names []string, scope ...string) {
		for _, name := range names {
			commands = append(commands, slices.Concat(tmux.Command{"set-option", "-qu"}, scope, tmux.Command{name}))
		}
	}
	for _, tab := range tabs {
		unset([]string{tab.option, tab.option + "_source", tab.option + "_ready"}, "-s")
	}
	unset(global, "-g")
	for id := range strings.SplitSeq(shown, "\n") {
		if strings.HasPrefix(id, "%") {
			unset(window, "-w", "-t", id)
			unset(append(pane, "@agent_class"), "-p", "-t", id)
		}
	}
	stripErr := placeStrip(ctx, server, "off")
	return errors.Join(err, stripErr, BindKeys(ctx, server, "", ""), unwrapTabs(ctx, server), MarkBorders(ctx, server, false), MarkTree(ctx, server, false), server.ExecEach(ctx, commands))
}
