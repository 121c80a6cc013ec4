package tmux

import (
	"context"
	"strconv"
	"strings"

	"tmux-agent-state/core"
)

// SetSummary sets the options from which agents.conf draws @agent_summary. Each is empty when it has nothing to say.
func (s Server) SetSummary(ctx context.Context, summary core.Summary) error {
	const maxName = 20
	name := []rune(summary.First)
	if len(name) > maxName {
		name = append(name[:maxName-1], '…')
	}
	set := func(option, value string) Command { return Command{"set-option", "-g", "@agent_sum_" + option, value} }
	count := func(n int64) string { return strings.TrimLeft(strconv.FormatInt(n, 10), "0") }
	_, err := s.Run(ctx,
		set("blocked", count(int64(summary.Blocked))), set("working", count(int64(summary.Working))), set("unseen", count(int64(summary.Unseen))),
		set("since", count(summary.Since)),
		set("name", strings.ReplaceAll(string(name), "#", "##"))) // the status line would obey "#[…]"
	return err
}
