package adapters

import (
	"cmp"
	"time"

	"tmux-agent-state/adapters/tool"
	"tmux-agent-state/core"
	"tmux-agent-state/core/observe/tail"
)

const (
	// transcriptHead is how far into a transcript its first prompt is looked for.
	transcriptHead = 1 << 20
	// usageEvery is how often the context is measured during a turn.
	usageEvery = 30 * time.Second
	// beganSlack is how long after its true start a turn may have been noticed.
	beganSlack = time.Second
)

// annotator adds what one running agent's transcript says to the evidence.
type annotator struct {
	agent   core.Agent
	process core.ProcessID
	getenv  core.Getenv

	measuring core.Debounce
	// asked is the conversation and its first prompt, as they were when last looked for.
	asked  core.Conversation
	looked bool
}

func (a *annotator) annotate(view core.View, evidence core.Evidence) core.Evidence {
	pane := view.Pane
	if pane.Owner != a.process { // the record names another agent's files
		return evidence
	}
	if evidence.Conversation.ID == core.NoConversation {
		return evidence
	}
	pane.Conversation = pane.Conversation.With(evidence.Conversation)
	ends := evidence.Ends(pane)
	working := pane.State == core.Working
	due := !a.measuring.Pending(working, usageEvery, view.Now) && working || ends
	if due && a.agent.Usage != nil {
		evidence.Usage = a.agent.Usage(pane, a.getenv).With(evidence.Usage)
	}
	if due {
		a.measuring = core.Debounce{}
	}
	if pane.Conversation.Prompt == "" {
		evidence.Conversation.Prompt = a.firstPrompt(pane, due)
	}
	if ends && !evidence.Quiet {
		evidence.Claim = completed(evidence.Claim, a.lastWords(pane))
	}
	return evidence
}

// firstPrompt reads the transcript once for each conversation, and when asked again if it had no prompt yet.
func (a *annotator) firstPrompt(pane core.Pane, again bool) string {
	if a.looked && a.asked.ID == pane.Conversation.ID && (a.asked.Prompt != "" || !again) {
		return a.asked.Prompt
	}
	a.asked, a.looked = core.Conversation{ID: pane.Conversation.ID}, true
	for line := range tail.Head(a.agent.Transcript(pane, a.getenv), transcriptHead) {
		if message, ok := a.agent.Message(line); ok && message.Who == core.WhoPrompt {
			a.asked.Prompt = core.SanitizeLine(message.Text)
			break
		}
	}
	return a.asked.Prompt
}

// lastWords returns the last message, unless it is older than the turn. An error that the agent recovered from is never the last.
func (a *annotator) lastWords(pane core.Pane) core.Message {
	for line := range tail.Lines(a.agent.Transcript(pane, a.getenv), transcriptTail) {
		if message, ok := a.agent.Message(line); ok {
			if message.At != 0 && message.At.Time().Before(pane.Began.Time().Add(-beganSlack)) {
				break
			}
			return message
		}
	}
	return core.Message{}
}

// completed fills in what the agent's own code has left open.
func completed(claim core.Claim, last core.Message) core.Claim {
	switch {
	case last.Who == core.WhoAnswer && !claim.Outcome.IsFailure():
		said := core.SanitizeLine(last.Text)
		claim.Answer = cmp.Or(claim.Answer, said)
		if core.SanitizeLine(claim.Answer) == said { // else the transcript lags behind
			claim.Question = cmp.Or(claim.Question, core.TrailingQuestion(last.Text))
		}
	case last.Who == core.WhoError && (claim.Outcome == "" || claim.Outcome.IsFailure()):
		failure := tool.Failure(last.Text)
		claim.Outcome, claim.Message = cmp.Or(claim.Outcome, failure.Outcome), cmp.Or(claim.Message, failure.Message)
	}
	return claim
}
