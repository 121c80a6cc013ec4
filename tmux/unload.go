package tmux

import (
	"context"
	"errors"
	"slices"
	"strings"
)

// Hook is a global hook. Its name has its index, as in "window-linked[77]".
type Hook struct{ Name, Command string }

// Hooks returns the server's global hooks.
func (s Server) Hooks(ctx context.Context) ([]Hook, error) {
	text, err := s.Run(ctx, Command{"show-hooks", "-g"}, Command{"show-hooks", "-gw"})
	var hooks []Hook
	for line := range strings.Lines(text) {
		if name, command, set := strings.Cut(strings.TrimSpace(line), " "); set {
			hooks = append(hooks, Hook{name, command})
		}
	}
	return hooks, err
}

// Ours reports whether the hook is ours. Another plugin may have chosen the same index.
func (h Hook) Ours() bool {
	return (strings.HasSuffix(h.Name, "[77]") || strings.HasSuffix(h.Name, "[78]")) &&
		(strings.Contains(h.Command, "@agent_") || strings.Contains(h.Command, "tmux-agent-state:"))
}

// RemoveHooks unsets the global hooks that match.
func (s Server) RemoveHooks(ctx context.Context, match func(Hook) bool) error {
	hooks, err := s.Hooks(ctx)
	var commands []Command
	for _, hook := range hooks {
		if match(hook) {
			commands = append(commands, Command{"set-hook", "-gu", hook.Name})
		}
	}
	return errors.Join(err, s.each(ctx, commands))
}

// Option returns a global option, or "".
func (s Server) Option(ctx context.Context, name string) (string, error) {
	value, err := s.Run(ctx, Command{"show-options", "-gqv", name})
	return strings.TrimSuffix(value, "\n"), err
}

// PaneOption returns one of a pane's options, or "".
func (s Server) PaneOption(ctx context.Context, pane, name string) (string, error) {
	value, err := s.Run(ctx, Command{"show-options", "-pqv", "-t", pane, name})
	return strings.TrimSuffix(value, "\n"), err
}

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
	return errors.Join(s.each(ctx, restore), s.unbindKeys(ctx), s.UnwrapTabs(ctx), s.unsetOptions(ctx, keep))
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
	if err == nil && unbind.Len() > 0 {
		_, err = s.source(ctx, unbind.String())
	}
	return err
}

func (s Server) unsetOptions(ctx context.Context, keep []string) error {
	places, err := s.Run(ctx, Command{"list-panes", "-a", "-F", "-t#{session_id} -wt#{window_id} -pt#{pane_id}"})
	if err != nil {
		return err
	}
	scopes := append(slices.Compact(slices.Sorted(strings.FieldsSeq(places))), "-g", "-gw", "-s")
	var query, unset []Command
	for _, scope := range scopes {
		query = append(query, Command{"display-message", "-p", rowEnd}, Command{"show-options", "-q", scope})
	}
	shown, err := s.Script(ctx, query...)
	for i, part := range strings.Split(shown, rowEnd)[1:] {
		for line := range strings.Lines(part) {
			name, _, _ := strings.Cut(strings.TrimSpace(line), " ")
			if (strings.HasPrefix(name, "@agent_") || name == tabOption) && !slices.Contains(keep, name) {
				unset = append(unset, Command{"set-option", "-qu", scopes[i], name})
			}
		}
	}
	return errors.Join(err, s.each(ctx, unset))
}

// each is Script for a list that may be empty.
func (s Server) each(ctx context.Context, commands []Command) (err error) {
	if len(commands) > 0 {
		_, err = s.Script(ctx, commands...)
	}
	return err
}
