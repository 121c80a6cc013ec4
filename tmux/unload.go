package tmux

import (
	"context"
	"errors"
	"regexp"
	"slices"
	"strings"
)

// ourOptions lists, by the scope that we set them in, all our options but the global ones that agents.conf sets.
// Any other is the user's, whatever its name starts with.
func ourOptions() (global, window, pane []string) {
	global = []string{quietOption, ledgerOption, "@agent_title_class",
		"@agent_sum_blocked", "@agent_sum_working", "@agent_sum_unseen", "@agent_sum_since", "@agent_sum_name"}
	for _, tab := range tabs {
		global = append(global, tab.option+"_source", tab.option+"_ready")
	}
	return global, []string{tabOption}, append(optionNames[:], AlertOption, mutedOption, labelOption, listedOption, "@agent_class")
}

// Unload undoes agents.conf, whose text is conf, and clears every pane, once our hooks and the heartbeat have gone.
func (s Server) Unload(ctx context.Context, conf string) error {
	var commands []Command
	if before, _ := s.Option(ctx, "@agent_focus_events_before"); before == "0" {
		commands = append(commands, Command{"set-option", "-s", "focus-events", "off"})
	}
	global, window, pane := ourOptions()
	for _, set := range regexp.MustCompile(`(?m)^set (-\w+) (@\S+) '?(.*?)'?$`).FindAllStringSubmatch(conf, -1) {
		if set[1] == "-ogq" { // a default: any other value is the user's choice
			if value, _ := s.Option(ctx, set[2]); value != set[3] {
				continue
			}
		}
		global = append(global, set[2])
	}
	shown, err := s.Run(ctx, Command{"show-options", "-g"}, ifAnySession(Command{"list-panes", "-a", "-F", "#{pane_id}"}))
	global = append(global, regexp.MustCompile(`(?m)^`+noteOption+`/dev/\S+`).FindAllString(shown, -1)...)
	unset := func(names []string, scope ...string) {
		for _, name := range names {
			commands = append(commands, slices.Concat(Command{"set-option", "-qu"}, scope, Command{name}))
		}
	}
	unset(global, "-g")
	for id := range strings.SplitSeq(shown, "\n") {
		if strings.HasPrefix(id, "%") {
			unset(window, "-w", "-t", id)
			unset(pane, "-p", "-t", id)
		}
	}
	return errors.Join(err, s.BindKeys(ctx, "", ""), s.unwrapTabs(ctx), s.each(ctx, commands))
}
