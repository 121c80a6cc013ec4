package board

import (
	"context"
	"fmt"
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"

	"tmux-agent-state/adapters"
	"tmux-agent-state/cmd/agent-state/internal/restore"
	"tmux-agent-state/cmd/agent-state/internal/roster"
	"tmux-agent-state/core/lang"
	"tmux-agent-state/core/saved"
)

// ended are the agents that can be resumed. As a message, it is followed by another.
type ended []saved.Agent

func (m model) readEnded() tea.Cmd {
	return action(func(ctx context.Context) (tea.Msg, error) {
		agents, err := restore.Ended(ctx, m.server)
		return ended(agents), err
	})
}

// withEnded leaves the list alone while the person chooses from it. From now on the files are enough, so tmux is not run.
func (m model) withEnded(agents ended) (tea.Model, tea.Cmd) {
	if m.mode != resuming {
		m.ended = agents
	}
	return m, tea.Tick(time.Second, func(time.Time) tea.Msg { return ended(saved.Ended(m.server.Socket, adapters.Current())) })
}

func (m model) startResuming() model {
	if len(m.ended) == 0 {
		m.notice = lang.Text("No agent was lost or has crashed.")
		return m
	}
	m.mode = resuming
	m.endedAt = max(0, slices.IndexFunc(m.ended, func(agent saved.Agent) bool {
		return agent.Pane == m.selected && agent.Server.Process.PID == m.server.PID
	}))
	return m
}

func (m model) resume(key string) (tea.Model, tea.Cmd) {
	switch key {
	case "esc", "q":
		m.mode = browsing
	case "down", "j":
		m.endedAt = min(m.endedAt+1, len(m.ended)-1)
	case "up", "k":
		m.endedAt = max(m.endedAt-1, 0)
	case "enter", "R":
		agent, pane := m.ended[m.endedAt], ""
		m.mode = browsing
		reopened := atOnce(func(ctx context.Context) (_ tea.Msg, err error) {
			if pane, err = restore.Reopen(ctx, m.server, agent); err != nil {
				return nil, fmt.Errorf("cannot reopen %s: %w", agent.Name(), err)
			}
			return notice(lang.Textf("Reopened %s in %s.", agent.Name(), pane)), nil
		})
		return m, tea.Batch(reopened, action(func(ctx context.Context) (tea.Msg, error) {
			restore.AwaitStart(ctx, m.server, pane)
			return nil, nil
		}))
	}
	return m, nil
}

// endedList returns the ended agents that fit, with the cursor on one while the person chooses.
func (m model) endedList(room int) []string {
	if len(m.ended) == 0 {
		return nil
	}
	table, top := roster.EndedTable(m.ended), 0
	if m.mode == resuming {
		top = max(0, m.endedAt-room+1)
	}
	lines := []string{m.rule(lang.Textf("%d ended (R)", len(m.ended))), faint.Render("  " + table[0])}
	for i := top; i < min(len(m.ended), top+room); i++ {
		if m.mode == resuming && i == m.endedAt {
			lines = append(lines, bold.Render("› "+table[i+1]))
		} else {
			lines = append(lines, "  "+table[i+1])
		}
	}
	return lines
}
