// Package board is the live list of agents, with a preview of the selected one.
package board

import (
	"context"
	"os"
	"slices"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/colorprofile"

	"tmux-agent-state/cmd/agent-state/internal/format"
	"tmux-agent-state/cmd/agent-state/internal/roster"
	"tmux-agent-state/core"
	"tmux-agent-state/core/input"
	"tmux-agent-state/core/stream"
	"tmux-agent-state/tmux"
)

const (
	previewEvery = 500 * time.Millisecond
	detailsEvery = 3 * time.Second
)

type mode int

const (
	browsing mode = iota
	filtering
	naming
	replying
	sending
)

type model struct {
	server        tmux.Server
	changes       <-chan core.Change
	roster        roster.Roster
	details       map[string]roster.Detail
	preview       preview
	width, height int

	// selected is a pane's id, so that it stays with its agent as the list is sorted anew.
	selected string
	filter   string
	mode     mode
	// subject is the pane that is being named, and name what has been typed so far.
	subject, name string
	prompt        input.Prompt
	// notice tells how the last action went, until the next key.
	notice string
	err    error
}

// Run shows the board until the person leaves it.
func Run(agents roster.Roster) error {
	ctx, stop := context.WithCancel(context.Background())
	defer stop()
	start := model{server: agents.Server, changes: stream.Follow(ctx, agents.Server)}.withRoster(agents)
	// Left to itself, Bubble Tea would run tmux to ask about colours, and draw its first frame 16 ms late.
	end, err := tea.NewProgram(start, tea.WithColorProfile(colorprofile.Env(os.Environ())), tea.WithFPS(120)).Run()
	if err != nil {
		return err
	}
	return end.(model).err
}

func (m model) Init() tea.Cmd {
	return tea.Batch(m.capture(), m.readDetails(), m.awaitChange, after(previewEvery, previewDue{}))
}

func (m model) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	switch msg := msg.(type) {
	case tea.WindowSizeMsg:
		m.width, m.height = msg.Width, msg.Height
	case tea.KeyPressMsg:
		return m.press(msg)
	case tea.PasteMsg:
		return m.edit(func(text string) string { return text + core.SanitizeLine(msg.Content) })
	case changed:
		return m, tea.Sequence(m.readRoster(), m.awaitChange)
	case previewDue:
		return m, tea.Sequence(m.capture(), after(previewEvery, previewDue{}))
	case roster.Roster:
		m = m.withRoster(msg)
		return m, m.capture()
	case detailsDue:
		return m, m.readDetails()
	case details:
		m.details = msg
		return m, after(detailsEvery, detailsDue{})
	case preview:
		if msg.pane == m.selected {
			m.preview = msg
		}
	case input.Prompt:
		if m.mode == browsing && msg.Pane.ID == m.selected {
			m.mode, m.prompt = replying, msg
		}
	case notice:
		if m.notice = string(msg); m.mode == sending {
			m.mode = browsing
		}
		return m, m.readRoster()
	case lost:
		m.err = msg.error
		return m, tea.Quit
	}
	return m, nil
}

// withRoster keeps the selection on its agent, or if that has gone, in its place.
func (m model) withRoster(agents roster.Roster) model {
	_, place := m.shown()
	m.roster = agents
	if _, at := m.shown(); at < 0 {
		m = m.selecting(place)
	}
	return m
}

func (m model) selecting(index int) model {
	panes, _ := m.shown()
	if m.selected = ""; len(panes) > 0 {
		m.selected = panes[max(0, min(index, len(panes)-1))].ID
	}
	return m
}

// shown returns the agents that pass the filter, and the index of the selected one or -1.
func (m model) shown() ([]core.Pane, int) {
	wanted := strings.Fields(strings.ToLower(m.filter))
	panes := slices.DeleteFunc(slices.Clone(m.roster.Agents), func(pane core.Pane) bool {
		return slices.ContainsFunc(wanted, func(word string) bool { return !strings.Contains(m.searchable(pane), word) })
	})
	return panes, slices.IndexFunc(panes, func(pane core.Pane) bool { return pane.ID == m.selected })
}

func (m model) searchable(pane core.Pane) string {
	detail := m.details[pane.ID]
	return strings.ToLower(strings.Join([]string{
		pane.ID, pane.Name(), pane.Agent, string(pane.Mark()), roster.State(pane), pane.Place(), pane.Window, format.Path(pane.Dir),
		detail.Branch, detail.Model, roster.Task(pane), roster.Message(pane, time.Now()),
	}, " "))
}
