package board

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"

	"tmux-agent-state/cmd/agent-state/internal/roster"
	"tmux-agent-state/cmd/agent-state/internal/search"
	"tmux-agent-state/core"
	"tmux-agent-state/core/keep/saved"
	"tmux-agent-state/core/plumbing/lang"
)

const (
	// typingPause is how long the filter must have stood before the conversations are searched.
	typingPause = 250 * time.Millisecond
	// leastQuery is in bytes. A shorter text is in every conversation.
	leastQuery = 3
)

// found is what the conversations hold of a filter's words.
type found struct {
	query string
	// lines are by the conversation's id, which outlasts a close and a restore, or else by the pane's.
	lines map[string]string
	// unread names the agents whose conversation could not be read.
	unread []string
}

// withFilter starts the search for a new filter, and ends the one before.
func (m model) withFilter(filter string) (model, tea.Cmd) {
	ctx, cancel := context.WithCancel(context.Background())
	m.stopSearch()
	m.filter, m.stopSearch, m.found = filter, cancel, found{}
	if !m.searching() {
		return m, nil
	}
	agents := m.roster
	return m, func() tea.Msg {
		time.Sleep(typingPause)
		if ctx.Err() != nil {
			return nil
		}
		agents.Ended = saved.Ended(saved.Identify(agents.Server))
		result, err := search.Find(ctx, agents, filter)
		if err != nil {
			return nil
		}
		now := found{query: filter, lines: map[string]string{}}
		for _, match := range result.Matches {
			now.lines[cmp.Or(match.SessionID, match.Pane.ID)] = match.Line
		}
		for _, unread := range result.Unread {
			now.unread = append(now.unread, unread.Name)
		}
		return now
	}
}

func (m model) searching() bool {
	return len(strings.TrimSpace(m.filter)) >= leastQuery && m.found.query != m.filter
}

// said returns the words of a pane's conversation that fit the filter, or "".
func (m model) said(pane core.Pane) string {
	return cmp.Or(m.found.lines[pane.Conversation.ID], m.found.lines[pane.ID])
}

// fits reports whether each word of the filter is in one of the texts.
func (m model) fits(texts ...string) bool {
	text := strings.ToLower(strings.Join(texts, " "))
	return !slices.ContainsFunc(strings.Fields(strings.ToLower(m.filter)), func(word string) bool { return !strings.Contains(text, word) })
}

func (m model) rowFits(pane core.Pane) bool {
	if m.filter == "" {
		return true
	}
	detail := m.details[pane.ID]
	return m.fits(pane.ID, pane.Name(), pane.Agent, string(pane.Mark()), lang.Text(string(pane.Mark())), roster.State(pane),
		roster.Place(pane), pane.Window, m.app().Path(pane.Dir),
		detail.Branch, detail.Model, roster.Task(pane), roster.Message(pane, m.app().Now()))
}

// shown returns the agents that are neither hidden nor filtered out, the most urgent first.
// Those that fit only by their conversation come last.
func (m model) shown() []core.Pane {
	var byRow, byConversation []core.Pane
	for _, pane := range m.roster.Agents {
		switch {
		case pane.Hidden && !m.showHidden && pane.ID != m.answered:
		case m.rowFits(pane):
			byRow = append(byRow, pane)
		case m.said(pane) != "":
			byConversation = append(byConversation, pane)
		case pane.ID == m.answered:
			byRow = append(byRow, pane)
		}
	}
	return append(byRow, byConversation...)
}

// endedEntries returns the agents that have ended and fit the filter, if there is one.
func (m model) endedEntries() (all []entry) {
	if strings.TrimSpace(m.filter) == "" {
		return nil
	}
	for i, agent := range m.ended {
		if m.found.lines[agent.SessionID] != "" || m.fits(agent.Name(), agent.Agent, m.app().Path(agent.Dir), agent.Task) {
			all = append(all, entry{ended: &m.ended[i]})
		}
	}
	return all
}
