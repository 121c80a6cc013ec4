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
	signs := []string{"#{E:@agent_wake}", "#{E:@agent_bind}", "@agent_home}/bin/agent-heartbeat", "tmux-agent-state:"}
	return (strings.HasSuffix(h.Name, "[77]") || strings.HasSuffix(h.Name, "[78]")) &&
		slices.ContainsFunc(signs, func(sign string) bool { return strings.Contains(h.Command, sign) })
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
