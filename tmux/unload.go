package tmux

import (
	"context"
	"errors"
	"slices"
	"strings"
)

// Unload undoes agents.conf and clears every pane, once our hooks and the heartbeat have gone.
// defaults holds the options that the user may set. Those that differ from it are the user's, and stay.
func (s Server) Unload(ctx context.Context, defaults map[string]string) error {
	var keep []string
	for name, value := range defaults {
		if set, _ := s.Option(ctx, name); set != value {
			keep = append(keep, name)
		}
	}
	var restore []Command
	if before, _ := s.Option(ctx, "@agent_focus_events_before"); before == "0" {
		restore = append(restore, Command{"set-option", "-s", "focus-events", "off"})
	}
	return errors.Join(s.each(ctx, restore), s.unbindKeys(ctx), s.unwrapTabs(ctx), s.unsetOptions(ctx, keep))
}

// unbindKeys leaves a key that the user bound to agent-state: only ours find it through @agent_home.
func (s Server) unbindKeys(ctx context.Context) error {
	keys, err := s.Run(ctx, Command{"list-keys"})
	var unbind strings.Builder
	for line := range strings.Lines(keys) {
		words := strings.Fields(line)
		if i := slices.Index(words, "-T"); i >= 0 && i+2 < len(words) && strings.Contains(line, "@agent_home") {
			unbind.WriteString("unbind-key " + strings.Join(words[i:i+3], " ") + "\n") // list-keys has quoted them
		}
	}
	if err == nil {
		_, err = s.source(ctx, unbind.String())
	}
	return err
}

func (s Server) unsetOptions(ctx context.Context, keep []string) error {
	places, err := s.Run(ctx, ifAnySession(Command{"list-panes", "-a", "-F", "-t#{session_id} -wt#{window_id} -pt#{pane_id}"}))
	if err != nil {
		return err
	}
	scopes := append(slices.Compact(slices.Sorted(strings.FieldsSeq(places))), "-g", "-gw", "-s")
	var query, unset []Command
	for _, scope := range scopes {
		query = append(query, Command{"show-options", "-q", scope})
	}
	shown, err := s.askEach(ctx, query)
	for i, part := range shown {
		for line := range strings.Lines(part) {
			name, _, _ := strings.Cut(strings.TrimSpace(line), " ")
			if (strings.HasPrefix(name, "@agent_") || name == tabOption) && !slices.Contains(keep, name) {
				unset = append(unset, Command{"set-option", "-qu", scopes[i], name})
			}
		}
	}
	return errors.Join(err, s.each(ctx, unset))
}
