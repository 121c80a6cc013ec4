package roster

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"tmux-agent-state/core"
	"tmux-agent-state/core/decide/state"
	"tmux-agent-state/core/observe/proc"
	"tmux-agent-state/core/observe/tail"
	"tmux-agent-state/core/observe/watch"
)

const (
	// answerTail is how far back in a transcript the last message is looked for.
	answerTail = 16 << 20
	// answerLag is how long after a turn's end the agent may still be writing its transcript.
	answerLag = 2 * time.Second
	// beganSlack is how long after its true start a turn may have been noticed.
	beganSlack = time.Second
)

// LastAnswer returns the answer of an agent's latest turn, safe to print. A turn that has not ended or gave none is an error.
// Without a transcript, it is the one line that the record has, which ends in … if it was cut.
func (r Roster) LastAnswer(pane core.Pane) (string, error) {
	switch {
	case pane.State().Active() && !pane.TakesPrompt():
		return "", fmt.Errorf("%s has no answer yet: it is %s", pane.Name(), pane.State())
	case pane.Remote() && pane.Outcome.IsFinish():
		return "", fmt.Errorf("the answer of %s is on %s, out of reach; agent-state transcript prints what the pane shows", pane.Name(), pane.Origin.Host)
	case pane.Outcome != "" && !pane.Outcome.IsFinish():
		return "", noAnswer(pane, string(pane.Outcome)+": "+pane.Message)
	}
	last, found := r.lastMessage(pane)
	for found && pane.Answer != "" && !matches(last, pane) && pane.Changed.Within(answerLag, core.At(r.App.Now())) {
		time.Sleep(50 * time.Millisecond)
		last, _ = r.lastMessage(pane)
	}
	switch {
	case last.Who == core.WhoAnswer:
		return core.Printable(last.Text), nil
	case pane.Answer != "":
		return pane.Answer, nil
	case last.Who == core.WhoError:
		return "", noAnswer(pane, "failed: "+last.Text)
	case pane.Outcome == "":
		return "", errors.New(pane.Name() + " has given no answer yet in this conversation")
	case !found:
		return "", errors.New(pane.Name() + " has reported no answer, and has no transcript that can be read")
	}
	return "", noAnswer(pane, "it ended without words")
}

// InConversation returns a pane with the conversation that its idle agent has open now. The record may be a moment behind.
func (r Roster) InConversation(ctx context.Context, pane core.Pane) core.Pane {
	if !pane.TakesPrompt() || pane.Reporter != core.FromAgent || pane.Remote() || pane.Conversation.ID == "" {
		return pane
	}
	seen := watch.Once(ctx, r.Server, r.App.Agents, pane)
	now := state.Reconcile(pane, seen, state.Moment{Now: core.At(r.App.Now())}).Pane()
	if now.Owner != pane.Owner || now.Conversation.ID == pane.Conversation.ID {
		return pane
	}
	return now
}

func noAnswer(pane core.Pane, why string) error {
	return fmt.Errorf("the last turn of %s gave no answer (%s)", pane.Name(), strings.TrimSuffix(core.SanitizeLine(why), ":"))
}

// matches reports whether a message is the answer whose start the record has.
func matches(message core.Message, pane core.Pane) bool {
	return message.Who == core.WhoAnswer && core.SanitizeLine(message.Text) == pane.Answer
}

// lastMessage returns the transcript's last message, unless that is older than the turn, and whether it has any.
func (r Roster) lastMessage(pane core.Pane) (core.Message, bool) {
	agent := r.Adapter(pane)
	for line := range tail.Lines(r.transcript(pane), answerTail) {
		if message, ok := agent.Message(line); ok {
			older := message.At != 0 && message.At.Time().Before(pane.Began.Time().Add(-beganSlack))
			if older && pane.Outcome != "" && !matches(message, pane) { // with no outcome, the turn was another conversation's
				return core.Message{}, true
			}
			return message, true
		}
	}
	return core.Message{}, false
}

// transcript returns the path of the transcript of a pane's conversation, or "".
func (r Roster) transcript(pane core.Pane) string {
	find := r.Adapter(pane).Transcript
	if find == nil {
		return ""
	}
	return find(pane, proc.EnvOr(pane.Owner.PID, r.App.Getenv))
}
