package board

import (
	"context"
	"errors"
	"fmt"
	"time"

	tea "charm.land/bubbletea/v2"

	"tmux-agent-state/cmd/agent-state/internal/jump"
	"tmux-agent-state/cmd/agent-state/internal/reply"
	"tmux-agent-state/cmd/agent-state/internal/roster"
	"tmux-agent-state/core"
	"tmux-agent-state/core/wake"
	"tmux-agent-state/tmux"
)

// The messages by which the actions report back, beside roster.Roster and reply.Prompt.
type (
	rosterDue  struct{}
	detailsDue struct{}
	details    map[string]roster.Detail
	preview    struct{ pane, text string }
	notice     string
	// lost means that the server has gone.
	lost struct{ error }
)

func after(delay time.Duration, msg tea.Msg) tea.Cmd {
	return func() tea.Msg {
		time.Sleep(delay)
		return msg
	}
}

// action runs work beside the board, so that a slow tmux holds up no key. An error becomes a notice.
func action(work func(context.Context) (tea.Msg, error)) tea.Cmd {
	return func() tea.Msg {
		ctx, cancel := context.WithTimeout(context.Background(), 15*time.Second)
		defer cancel()
		msg, err := work(ctx)
		if err != nil {
			return notice(err.Error())
		}
		return msg
	}
}

// atOnce runs an action before the next key is read, so that quitting cannot lose it.
func atOnce(work func(context.Context) (tea.Msg, error)) tea.Cmd {
	msg := action(work)()
	return func() tea.Msg { return msg }
}

func (m model) readRoster() tea.Cmd {
	return action(func(ctx context.Context) (tea.Msg, error) {
		agents, err := roster.Read(ctx, m.server)
		if err != nil {
			return lost{err}, nil
		}
		return agents, nil
	})
}

func (m model) readDetails() tea.Cmd {
	return func() tea.Msg { return details(roster.Details(m.roster.Agents)) }
}

func (m model) capture() tea.Cmd {
	if m.selected == "" {
		return nil
	}
	return action(func(ctx context.Context) (tea.Msg, error) {
		screens, _ := m.server.Screens(ctx, m.selected) // a pane that has gone leaves the list in a moment
		return preview{m.selected, screens[m.selected].Text}, nil
	})
}

// jump leaves the board, unless that has a terminal of its own outside tmux.
func (m model) jump(pane core.Pane) tea.Cmd {
	return action(func(ctx context.Context) (tea.Msg, error) {
		seat, err := m.server.Seat(ctx)
		if err == nil {
			err = jump.To(ctx, m.roster, seat, pane)
		}
		if errors.Is(err, jump.ErrNoClient) {
			return nil, fmt.Errorf("%w; run: tmux attach -t %s", err, pane.ID)
		}
		if _, inside := tmux.Current(); inside {
			return tea.QuitMsg{}, err
		}
		return notice("tmux now shows " + pane.Name() + "."), err
	})
}

func (m model) toggleMute(pane core.Pane) tea.Cmd {
	return atOnce(func(ctx context.Context) (tea.Msg, error) {
		_, err := m.server.ToggleMute(ctx, pane.ID)
		return notice(""), err
	})
}

func (m model) saveName() tea.Cmd {
	return atOnce(func(ctx context.Context) (tea.Msg, error) {
		err := m.server.SetLabel(ctx, m.subject, core.SanitizeLine(m.name))
		_ = wake.Call(m.server, wake.Look) // the summary may show the name
		return notice(""), err
	})
}

func (m model) readPrompt(pane core.Pane) tea.Cmd {
	return action(func(ctx context.Context) (tea.Msg, error) { return reply.Read(ctx, m.server, pane.ID) })
}

// send does not open a dialog that follows: a key pressed twice would answer it unread.
func (m model) send(number int) tea.Cmd {
	return action(func(ctx context.Context) (tea.Msg, error) {
		next, err := reply.Send(ctx, m.server, m.prompt, number)
		if next != nil {
			return notice("Answered. Now it asks (r to reply): " + next.Subject), err
		}
		return notice("Answered " + m.prompt.Pane.Name() + ": " + m.prompt.Options[number-1].Label), err
	})
}
