package display

import (
	"context"
	"errors"
	"slices"
	"strings"

	"tmux-agent-state/tmux"
)

// Hook is a global hook. Its name has its index, as in "window-linked[77]".
type Hook struct{ Name, Command string }

// Hooks returns the server's global hooks.
func Hooks(ctx context.Context, server tmux.Server) ([]Hook, error) {
	text, err := server.Run(ctx, tmux.Command{"show-hooks", "-g"}, tmux.Command{"show-hooks", "-gw"})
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
func RemoveHooks(ctx context.Context, server tmux.Server, match func(Hook) bool) error {
	hooks, err := Hooks(ctx, server)
	var commands []tmux.Command
	for _, hook := range hooks {
		if match(hook) {
			commands = append(commands, tmux.Command{"set-hook", "-gu", hook.Name})
		}
	}
	return errors.Join(err, server.ExecEach(ctx, commands))
}
