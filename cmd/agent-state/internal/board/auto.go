package board

import (
	"context"
	"strings"

	tea "charm.land/bubbletea/v2"

	"tmux-agent-state/cmd/agent-state/internal/roster"
	"tmux-agent-state/core"
	"tmux-agent-state/core/act/autoprompt"
	"tmux-agent-state/core/plumbing/lang"
)

func (m model) toggleAuto(pane core.Pane) tea.Cmd {
	return atOnce(func(ctx context.Context) (tea.Msg, error) {
		if pane.Auto {
			return notice(lang.Text("Auto-continue is off.")), roster.StopAuto(ctx, m.roster.Server, pane)
		}
		text, err := autoprompt.DefaultText()
		if err != nil {
			return nil, err
		}
		err = m.roster.StartAuto(ctx, pane, text, 0)
		if err != nil {
			return nil, err
		}
		pane, err = roster.AwaitAuto(ctx, m.roster.Server, pane.ID)
		return autoNotice(pane, text), err
	})
}

// autoNotice has the text last, since a long one is cut short.
func autoNotice(pane core.Pane, text autoprompt.Text) notice {
	sentences := []string{lang.Text("Auto-continue is on.")}
	if !pane.AutoState.Awake {
		sentences = append(sentences, lang.Text("The machine may sleep."))
	}
	if roster.ProjectAutoFile(pane) != "" {
		sentences = append(sentences, lang.Text(".ai/auto.md is not used."))
	}
	sentences = append(sentences, lang.Textf("It sends: %s", core.SanitizeLine(text.Words)))
	return notice(strings.Join(sentences, " "))
}
