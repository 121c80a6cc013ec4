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
	"tmux-agent-state/core/act/input"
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
	// now means that it goes to the agent's own queue, and waits for no turn to end.
	now bool
	// cancel is set while it is being sent. It ends the wait for the agent, but never the typing.
	cancel context.CancelFunc
	// err is how the last send ended. Only the send touches it until it reports.
	err error
	// refusal is err, for the view.
	refusal string
	// more has been written while the text was being taken back, and sendMore says that Enter has been pressed on it.
	more     string
	sendMore bool
	// urgedUntil is set when the turn is interrupted from the board, which makes way for the prompt that waits.
	urgedUntil time.Time
}

// untaken returns what the agent has not got. A send must have ended.
func (d *draft) untaken() string {
	switch {
	case d.cancel == nil:
		return d.text
	case d.err == nil:
		return d.more
	case d.more == "":
		return d.text
	}
	return d.text + "\n" + d.more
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
	key, target := m.editing(), m.target(m.subject)
	draft := m.drafts[key]
	switch {
	case draft == nil || draft.cancel != nil && m.mode == explaining:
		return m, nil
	case draft.cancel != nil:
		m.mode, draft.sendMore, draft.now = browsing, true, m.now
		return m, nil
	case m.mode == prompting:
		m.mode, draft.now = browsing, m.now
		return m, m.sendPrompt(key)
	}
	ctx, cancel := context.WithCancel(context.Background())
	draft.cancel, draft.refusal = cancel, ""
	if key.inField { // this waits for no turn, and must not be cancelled
		return m.answering(action(func(ctx context.Context) (tea.Msg, error) {
			draft.err = target.ChooseWithText(ctx, m.prompt, m.option, draft.text)
			return sent(key), nil
		}))
	}
	m.mode, m.selected, m.answered = browsing, key.pane, key.pane
	return m, m.toTheEnd(func() tea.Msg {
		draft.err = target.ChooseWithText(ctx, m.prompt, m.option, draft.text)
		return sent(key)
	})
}

func (m model) sendPrompt(key draftKey) tea.Cmd {
	draft, target := m.drafts[key], m.target(core.Pane{ID: key.pane})
	ctx, cancel := context.WithCancel(context.Background())
	draft.cancel, draft.refusal = cancel, ""
	send := target.Send
	if draft.now {
		send = target.SendBusy
	}
	return m.toTheEnd(func() tea.Msg {
		_, draft.err = send(ctx, draft.text)
		return sent(key)
	})
}

// afterSend neither opens nor closes a field, since that would take the keys from whatever the person does by now.
func (m model) afterSend(key draftKey) (tea.Model, tea.Cmd) {
	was := m.drafts[key]
	was.cancel()
	left := &draft{name: was.name, text: was.untaken(), now: was.now}
	switch {
	case errors.Is(was.err, input.ErrInterrupted) && m.app().Now().Before(was.urgedUntil):
		return m, m.sendPrompt(key)
	case was.err == nil:
		m.notice = lang.Textf("Sent to %s.", was.name)
	case errors.Is(was.err, context.Canceled):
		m.notice = lang.Textf("Took back the prompt for %s.", was.name)
	default:
		left.refusal = core.StripControls(was.err.Error())
		m.notice = lang.Textf("Your text for %s is kept: %s", was.name, left.refusal)
	}
	if strings.TrimSpace(left.text) == "" {
		delete(m.drafts, key)
		return m, nil
	}
	m.drafts[key] = left
	if was.err != nil && (m.mode == prompting || m.mode == explaining) && m.editing() == key {
		m.text.SetValue("")
		m.text, _ = m.text.Update(tea.PasteMsg{Content: toField.Replace(was.text + "\n" + was.more)})
	}
	if was.sendMore && left.refusal == "" {
		m.notice = ""
		return m, m.sendPrompt(key)
	}
	return m, nil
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
		text := draft.untaken()
		if strings.TrimSpace(text) == "" {
			continue
		}
		names = append(names, draft.name)
		buffer := fmt.Sprintf("agent-state-%s-%d", key.pane, m.app().Now().UnixMicro())
		if _, err := m.roster.Server.Source(ctx, tmux.Line(tmux.Command{"set-buffer", "-b", buffer, "--", text})+"\n"); err != nil {
			failures = errors.Join(failures, fmt.Errorf("keep the unsent text %q: %w", text, err))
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
