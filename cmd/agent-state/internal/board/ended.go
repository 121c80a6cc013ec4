package board

import (
	"context"
	"slices"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"

	"tmux-agent-state/cmd/agent-state/internal/format"
	"tmux-agent-state/cmd/agent-state/internal/restore"
	"tmux-agent-state/core"
	"tmux-agent-state/core/keep/saved"
	"tmux-agent-state/core/plumbing/lang"
)

// ended are the agents that can be resumed.
type ended []saved.Agent

func (m model) readEnded() tea.Cmd {
	return action(func(ctx context.Context) (tea.Msg, error) {
		_, agents, err := restore.Ended(ctx, m.roster.Server)
		return ended(agents), err
	})
}

// withEnded leaves the list alone while the person chooses from it.
func (m model) withEnded(agents []saved.Agent) model {
	if m.mode != resuming {
		m.ended = agents
	}
	return m
}

func (m model) withEndedNow() model {
	return m.relisted(func(m *model) { *m = m.withEnded(saved.Ended(saved.Identify(m.roster.Server))) })
}

func (m model) startResuming() model {
	m = m.withEndedNow()
	if len(m.ended) == 0 {
		m.notice = lang.Text("No agent has ended.")
		return m
	}
	m.mode = resuming
	m.endedAt = max(0, slices.IndexFunc(m.ended, func(agent saved.Agent) bool {
		return agent.Pane == m.selected && agent.Server.Process.PID == m.roster.Server.PID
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
		m.mode = browsing
		return m.reopen(m.ended[m.endedAt])
	}
	return m, nil
}

// reopen starts the agent at once, so that quitting cannot leave an empty window, and tells later how that went.
func (m model) reopen(agent saved.Agent) (tea.Model, tea.Cmd) {
	m.notice, m.awaits = lang.Textf("Reopening %s…", agent.Name()), true
	ctx, cancel := context.WithTimeout(context.Background(), 2*saved.StartLimit)
	plan := restore.PlanFor(m.app(), agent, false)
	start, err := restore.Begin(ctx, m.roster.Server, plan)
	if err == nil {
		err = start.Type(ctx)
	}
	return m, func() tea.Msg {
		defer cancel()
		if err == nil {
			err = start.Await(ctx)
		}
		if err != nil {
			return notice(lang.Textf("Cannot reopen %s: %v", agent.Name(), err))
		}
		said := append([]string{lang.Textf("Reopened %s in %s.", agent.Name(), start.Pane)}, plan.Notes...)
		return opened{pane: start.Pane, notice: strings.Join(said, " ")}
	}
}

// opened tells of a pane in which the board has started an agent.
type opened struct{ pane, notice string }

func (m model) afterOpen(msg opened) (tea.Model, tea.Cmd) {
	m.notice, m.stirred = msg.notice, time.Now()
	if m.awaits {
		m.expected = msg.pane
	}
	m = m.withEndedNow().withRoster(m.roster)
	return m, m.capture()
}

func (m model) endedFor(agent saved.Agent) string { return span(m.app().Now().Sub(agent.Ended.Time())) }

func reason(agent saved.Agent) string { return lang.Text(core.SanitizeLine(string(agent.Reason))) }

// endedTable puts the name first where there is no room for more.
func (m model) endedTable(agents []saved.Agent) []string {
	if !m.narrow() {
		return m.roster.EndedTable(agents)
	}
	rows := [][]string{lang.Texts("NAME", "ENDED", "AGO")}
	for _, agent := range agents {
		rows = append(rows, []string{format.CutMiddle(agent.Name(), m.width*2/5), reason(agent), m.endedFor(agent)})
	}
	return format.Table(rows)
}

// endedList returns the ended agents that fit, with the cursor on one while the person chooses. Closed ones show only then.
func (m model) endedList(room int) []string {
	if len(m.ended) == 0 || m.filter != "" && m.mode != resuming { // a filter lists those that fit
		return nil
	}
	shown, top := saved.Due(m.ended), 0
	if m.mode == resuming {
		shown, top = m.ended, max(0, m.endedAt-room+1)
	}
	lines := []string{m.rule(lang.Textf("%d ended (R)", len(m.ended)))}
	if len(shown) == 0 {
		return lines
	}
	table := m.endedTable(shown)
	lines = append(lines, faint.Render("  "+table[0]))
	for i := top; i < min(len(shown), top+room); i++ {
		if m.mode == resuming && i == m.endedAt {
			lines = append(lines, bold.Render("› "+table[i+1]))
		} else {
			lines = append(lines, "  "+table[i+1])
		}
	}
	return lines
}
