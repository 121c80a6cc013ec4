package board

import (
	"context"
	"time"

	tea "charm.land/bubbletea/v2"

	"tmux-agent-state/cmd/agent-state/internal/launch"
	"tmux-agent-state/cmd/agent-state/internal/roster"
	"tmux-agent-state/core"
	"tmux-agent-state/core/plumbing/lang"
)

// closed tells how a close has gone.
type closed string

func (m model) askToClose(pane core.Pane) model {
	switch {
	case pane.Phase.InTurn():
		m.notice = lang.Textf("%s is in a turn. Wait for its end, or interrupt it with x.", pane.Name())
	case m.drafts[draftKey{pane: pane.ID}] != nil:
		m.notice = lang.Textf("You have a prompt for %s. Send it or erase it first, with p.", pane.Name())
	default:
		m.mode, m.subject = closing, pane
	}
	return m
}

// confirmClose takes only Enter for a yes, since any letter may be part of a word.
func (m model) confirmClose(key tea.KeyPressMsg) (tea.Model, tea.Cmd) {
	m.mode = browsing
	if key.String() != "enter" {
		m.words.ignored = key.Text != "" && key.Text != "n" && key.Text != "q"
		return m, nil
	}
	m.notice = lang.Textf("Closing %s…", m.subject.Name())
	return m, m.toTheEnd(func() tea.Msg {
		ctx, cancel := context.WithTimeout(context.Background(), launch.CloseLimit)
		defer cancel()
		if _, err := launch.Close(ctx, m.roster, m.subject); err != nil {
			return closed(lang.Textf("Cannot close %s: %v", m.subject.Name(), err))
		}
		return closed(lang.Textf("Closed %s. R brings it back.", m.subject.Name()))
	})
}

func (m model) afterClose(msg closed) (tea.Model, tea.Cmd) {
	m.notice, m.stirred = string(msg), time.Now()
	m = m.withEndedNow()
	return m, m.capture()
}

func (m model) closeFoot() []string {
	question := lang.Textf("Close %s? It can be resumed.", m.subject.Name())
	if size := roster.MemorySize(m.memory[m.subject.ID]); size != "" {
		question += " " + lang.Textf("It uses %s.", size)
	}
	return append(m.warning(question), m.keys("enter", lang.Text("close"), "esc", lang.Text("cancel"))...)
}
