package tmux

import (
	"context"
	"strings"

	"tmux-agent-state/core"
)

// ShowSample opens a window in the background that shows a record, and returns its pane.
// The window closes by itself after a minute, in case the caller cannot close it.
func (s Server) ShowSample(ctx context.Context, name string, record core.Record) (pane string, err error) {
	pane, err = s.Run(ctx, Command{"new-window", "-d", "-n", name, "-P", "-F", "#{pane_id}", "sleep", "60"})
	if pane = strings.TrimSpace(pane); err != nil {
		return "", err
	}
	commands := []Command{setOnPane(pane, "remain-on-exit", "off")}
	for i, value := range encode(record) {
		if value != "" {
			commands = append(commands, setOnPane(pane, optionNames[i], value))
		}
	}
	return pane, s.do(ctx, commands...)
}

// CloseSample closes what ShowSample opened.
func (s Server) CloseSample(ctx context.Context, pane string) {
	_ = s.do(ctx, Command{"kill-pane", "-t", pane}) // the person may have closed it
}
