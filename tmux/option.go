package tmux

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"tmux-agent-state/core"
)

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

// SetLabel gives a pane the person's name for it, or with "" takes that away.
func (s Server) SetLabel(ctx context.Context, pane, label string) error {
	return s.do(ctx, setOnPane(pane, labelOption, label))
}

// ToggleMute mutes or unmutes the pane that target names, and returns it as it is afterwards.
func (s Server) ToggleMute(ctx context.Context, target string) (core.Pane, error) {
	snapshot, err := s.Read(ctx, target)
	if err != nil || len(snapshot.Panes) == 0 {
		return core.Pane{}, cmp.Or(err, fmt.Errorf("tmux has no pane %q", target))
	}
	pane := snapshot.Panes[0]
	muted := ""
	if pane.Muted = !pane.Muted; pane.Muted {
		muted = "1"
	}
	return pane, s.do(ctx, setOnPane(pane.ID, mutedOption, muted))
}

// setGlobal sets a global option, or unsets it if value is empty.
func setGlobal(option, value string) Command {
	if value == "" {
		return Command{"set-option", "-gu", option}
	}
	return Command{"set-option", "-g", option, value}
}

// setOnPane is setGlobal for a pane's option.
func setOnPane(pane, option, value string) Command {
	if value == "" {
		return Command{"set-option", "-pu", "-t", pane, option}
	}
	return Command{"set-option", "-p", "-t", pane, option, value}
}
