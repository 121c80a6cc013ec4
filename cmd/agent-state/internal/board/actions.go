package board

import (
	"context"
	"errors"
	"fmt"
	"math"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"

	"tmux-agent-state/cmd/agent-state/internal/jump"
	"tmux-agent-state/cmd/agent-state/internal/roster"
	"tmux-agent-state/core"
	"tmux-agent-state/core/keep/store"
	"tmux-agent-state/core/plumbing/lang"
	"tmux-agent-state/core/plumbing/stream"
	"tmux-agent-state/tmux"
)

// The messages by which the actions report back, beside roster.Roster and input.Prompt.
type (
	preview struct {
		pane  string
		lines []string
		// history means that the lines begin with the scrollback.
		history bool
	}
	sent draftKey
	// answered ends the wait for a dialog's answer, and holds the message that says how it went.
	answered struct{ tea.Msg }
	notice   string
	// lost means that the server has gone, or that no heartbeat starts.
	lost struct{ error }
)

func after(delay time.Duration, msg tea.Msg) tea.Cmd {
	return tea.Tick(delay, func(time.Time) tea.Msg { return msg })
}

// follow returns a channel that holds the latest list, or at the end why no more will come. The board shows only the
// present, so a list that it has not taken yet gives way to the next.
func follow(ctx context.Context, server tmux.Server) <-chan news {
	latest := make(chan news, 1)
	go func() {
		for list, err := range stream.Follow(ctx, server) {
			select {
			case <-latest:
			default:
			}
			latest <- news{list, err}
		}
	}()
	return latest
}

type news struct {
	list stream.List
	err  error
}

func (m model) awaitRoster() tea.Msg {
	next := <-m.news
	if next.err != nil {
		return lost{next.err}
	}
	return m.roster.With(next.list).Joined()
}

const actionLimit = 15 * time.Second

// action runs work beside the board, so that a slow tmux holds up no key. An error becomes a notice.
func action(work func(context.Context) (tea.Msg, error)) tea.Cmd {
	return func() tea.Msg {
		ctx, cancel := context.WithTimeout(context.Background(), actionLimit)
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

// capture reads the scrollback only once, so that the text stands still while it is scrolled.
func (m model) capture() tea.Cmd {
	history := m.scroll > 0
	pane, isAgent := m.selectedAgent()
	if !isAgent || history && m.preview.history && m.preview.pane == m.selected {
		return nil
	}
	if pane.Outside() {
		return func() tea.Msg {
			return preview{pane: m.selected, lines: []string{"", "  " + outsideAdvice()}}
		}
	}
	return action(func(ctx context.Context) (tea.Msg, error) {
		start := "0"
		if history {
			start = "-"
		}
		text, _ := m.roster.Server.Run(ctx, tmux.Command{"capture-pane", "-p", "-S", start, "-t", m.selected}) // a pane that has gone leaves the list in a moment
		return preview{m.selected, strings.Split(core.LastLines(text, math.MaxInt), "\n"), history}, nil
	})
}

func outsideAdvice() string {
	return lang.Text("This session has no pane. Enter attaches it in a new window.")
}

// staysOpen reports whether the board outlasts a jump. Outside tmux it has a terminal of its own.
func (m model) staysOpen() bool { return m.stay || !m.app().InTmux }

func (m model) jump(pane core.Pane) tea.Cmd {
	return action(func(ctx context.Context) (tea.Msg, error) {
		beside := ""
		if m.stay && m.app().InTmux {
			beside = m.app().Pane()
		}
		client, err := jump.FindClientBeside(ctx, m.roster.Server, beside)
		if err == nil {
			err = jump.To(ctx, m.roster, client, pane)
		}
		if errors.Is(err, jump.ErrNoClient) {
			return nil, fmt.Errorf("%w; run: %s", err, jump.ClientCommand(pane))
		}
		if !m.staysOpen() {
			return tea.QuitMsg{}, err
		}
		return notice(lang.Textf("tmux now shows %s.", pane.Name())), err
	})
}

// copyAnswer has tmux set the clipboard of the board's client. Outside tmux, the board sets its terminal's.
func (m model) copyAnswer(pane core.Pane) tea.Cmd {
	return m.toTheEnd(action(func(ctx context.Context) (tea.Msg, error) {
		answer, err := m.roster.LastAnswer(m.roster.InConversation(ctx, pane))
		if err != nil {
			return nil, err
		}
		done := notice(lang.Textf("Copied the answer of %s.", pane.Name()))
		if m.app().InTmux {
			return done, m.roster.Server.Copy(ctx, answer)
		}
		_, err = m.roster.Server.RunWith(ctx, answer, tmux.Command{"load-buffer", "-"})
		return tea.BatchMsg{tea.SetClipboard(answer), func() tea.Msg { return done }}, err
	}))
}

func (m model) toggleMute(pane core.Pane) tea.Cmd {
	return atOnce(func(ctx context.Context) (tea.Msg, error) {
		snapshot, err := store.Read(ctx, m.roster.Server, pane.ID) // the list may not show the last key yet
		if err != nil {
			return nil, err
		}
		return notice(""), roster.SetMuted(ctx, m.roster.Server, pane.ID, !snapshot.Panes[0].Muted)
	})
}

func (m model) saveName() tea.Cmd {
	return atOnce(func(ctx context.Context) (tea.Msg, error) {
		return notice(""), roster.SetName(ctx, m.roster.Server, m.subject.ID, m.line.Value())
	})
}

func (m model) toggleHidden(pane core.Pane) tea.Cmd {
	return atOnce(func(ctx context.Context) (tea.Msg, error) {
		return notice(""), roster.SetHidden(ctx, m.roster.Server, pane, !pane.Hidden)
	})
}

func (m model) editRecord(pane core.Pane, edit func(context.Context, tmux.Server, core.Pane) error) tea.Cmd {
	return atOnce(func(ctx context.Context) (tea.Msg, error) {
		if err := edit(ctx, m.roster.Server, pane); err != nil {
			return nil, fmt.Errorf("%s: %w", pane.Name(), err)
		}
		return notice(""), nil
	})
}

// toTheEnd starts an action, such as typing into a pane, that quitting must wait for.
func (m model) toTheEnd(work tea.Cmd) tea.Cmd {
	result := make(chan tea.Msg, 1)
	m.typing.Go(func() { result <- work() })
	return func() tea.Msg { return <-result }
}

func (m model) interrupt(pane core.Pane) tea.Cmd {
	if waiting := m.drafts[draftKey{pane: pane.ID}]; waiting != nil && waiting.cancel != nil {
		waiting.urgedUntil = m.app().Now().Add(actionLimit)
	}
	return m.toTheEnd(action(func(ctx context.Context) (tea.Msg, error) {
		return notice(lang.Textf("Interrupted %s.", pane.Name())), m.target(pane).Interrupt(ctx)
	}))
}
