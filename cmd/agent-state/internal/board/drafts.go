package board

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"

	"tmux-agent-state/core"
	"tmux-agent-state/core/keep/store"
	"tmux-agent-state/core/plumbing/lang"
	"tmux-agent-state/tmux"
)

// draftKey is a pane, and whether the text is for a field of its dialog. The words for any other option are its next prompt.
type draftKey struct {
	pane    string
	inField bool
}

// editing returns the key of the text that is being written.
func (m model) editing() draftKey {
	return draftKey{m.subject.ID, m.mode == explaining && m.prompt.Options[m.option-1].Field}
}

// draft is a text that its agent has not taken yet.
type draft struct {
	name, text string
	// cancel is set while it is being sent. It ends the wait for the agent, but never the typing.
	cancel context.CancelFunc
	// err is how the last send ended. Only the send touches it until it reports.
	err error
	// refusal is err, for the view.
	refusal string
}

// String says how a prompt stands, for its agent's row.
func (d *draft) String() string {
	switch text := core.SanitizeLine(d.text); {
	case d.cancel != nil:
		return bold.Render(lang.Text("waiting: ")) + text
	case d.refusal != "":
		return red.Render(lang.Text("not taken: ")) + text
	default:
		return faint.Render(lang.Text("draft: ") + text)
	}
}

// send hands over the text in the field. A prompt may wait for any length of time, so the board goes on beside it.
func (m model) send() (tea.Model, tea.Cmd) {
	key, target := m.editing(), m.roster.Target(m.subject)
	draft := m.drafts[key]
	if draft == nil {
		return m, nil
	}
	ctx, cancel := context.WithCancel(context.Background())
	draft.cancel, draft.refusal = cancel, ""
	if key.inField { // this waits for no turn, and must not be cancelled
		return m.answering(action(func(ctx context.Context) (tea.Msg, error) {
			draft.err = target.ChooseWithText(ctx, m.prompt, m.option, draft.text)
			return sent(key), nil
		}))
	}
	chooses := m.mode == explaining
	m.mode = browsing
	if chooses {
		m.selected, m.answered = key.pane, key.pane
	}
	return m, m.toTheEnd(func() tea.Msg {
		if chooses {
			draft.err = target.ChooseWithText(ctx, m.prompt, m.option, draft.text)
		} else {
			_, draft.err = target.Send(ctx, draft.text)
		}
		return sent(key)
	})
}

// afterSend opens no field by itself, since that would take the keys from whatever the person does by now.
func (m model) afterSend(key draftKey) (tea.Model, tea.Cmd) {
	draft := m.drafts[key]
	draft.cancel()
	draft.cancel = nil
	switch {
	case draft.err == nil:
		delete(m.drafts, key)
		return m.Update(notice(lang.Textf("Sent to %s.", draft.name)))
	case errors.Is(draft.err, context.Canceled):
		return m.Update(notice(lang.Textf("Took back the prompt for %s. p edits it.", draft.name)))
	}
	draft.refusal = core.StripControls(draft.err.Error())
	return m.Update(notice(lang.Textf("Your text for %s is kept: %s", draft.name, draft.refusal)))
}

func (m model) promptWaits() bool {
	for _, draft := range m.drafts {
		if draft.cancel != nil {
			return true
		}
	}
	return false
}

// settle lets all typing finish as the board closes. It puts each text that was not taken in a paste buffer, and says so.
func (m model) settle(out io.Writer) error {
	for _, draft := range m.drafts {
		if draft.cancel != nil {
			draft.cancel()
		}
	}
	m.typing.Wait()
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Second)
	defer cancel()
	var names []string
	var failures error
	for key, draft := range m.drafts {
		if draft.cancel != nil && draft.err == nil {
			continue
		}
		names = append(names, draft.name)
		buffer := fmt.Sprintf("agent-state-%s-%d", key.pane, m.app().Now().UnixMicro())
		if _, err := m.roster.Server.Source(ctx, tmux.Line(tmux.Command{"set-buffer", "-b", buffer, "--", draft.text})+"\n"); err != nil {
			failures = errors.Join(failures, fmt.Errorf("keep the unsent text %q: %w", draft.text, err))
		}
	}
	if len(names) == 0 || failures != nil {
		return failures
	}
	text := lang.Textf("Not taken by %s. The text is in a paste buffer (prefix =).", strings.Join(names, ", "))
	fmt.Fprintln(out, text)
	snapshot, err := store.Read(ctx, m.roster.Server, "")
	if err != nil || len(snapshot.Clients) == 0 {
		return err
	}
	return m.roster.Server.ExecEach(ctx, snapshot.ShowAll(snapshot.Clients, text))
}
