package source

import (
	"time"

	"tmux-agent-state/adapters/tool"
	"tmux-agent-state/core"
	"tmux-agent-state/core/decide/timing"
	"tmux-agent-state/core/observe/tail"
)

const (
	// transcriptHead is how far into a transcript its first prompt is looked for, and TranscriptTail its last message.
	transcriptHead = 1 << 20
	TranscriptTail = 4 << 20
	// usageEvery is how often the context is measured during a turn.
	usageEvery = 30 * time.Second
)

// Transcript returns the source of the first prompt, the last words and the usage. It tells no state.
func (d *Described) Transcript(process core.Process, getenv core.Getenv) core.Source {
	if d.Agent.Transcript == nil {
		return core.Silent{}
	}
	return &transcript{agent: d.Agent, process: process.ProcessID, getenv: getenv}
}

type transcript struct {
	core.Silent
	agent   *core.Agent
	process core.ProcessID
	getenv  core.Getenv

	turn Turn
	// ending means that Ending was asked since the last About.
	ending    bool
	measuring core.Debounce
	// first is the conversation and its first prompt, as they were when last looked for.
	first  core.Conversation
	looked bool
}

// subject returns what an agent's functions need to find its files.
func (t *transcript) subject(view core.View) core.Pane {
	pane := core.Pane{Title: view.Title, Dir: view.Dir}
	pane.Owner, pane.Conversation, pane.Usage = t.process, view.Conversation, view.Usage
	return pane
}

// Ending gives the last message, unless it is older than the turn. An error that the agent recovered from is never the last.
func (t *transcript) Ending(view core.View) (words core.Signal) {
	t.turn.Ends(view)
	t.ending = true
	for line := range tail.Lines(t.agent.Transcript(t.subject(view), t.getenv), TranscriptTail) {
		message, ok := t.agent.Message(line)
		switch {
		case !ok:
			continue
		case message.At != 0 && message.At.Time().Before(view.Began.Time().Add(-timing.NoticedWithin)):
		case message.Who == core.WhoAnswer:
			words.Answer, words.Question = core.SanitizeLine(message.Text), core.TrailingQuestion(message.Text)
		case message.Who == core.WhoError:
			words.Claim = tool.Failure(message.Text)
			words.State = core.None
		}
		break
	}
	return words
}

func (t *transcript) About(view core.View) (about core.About) {
	runs := t.turn.Runs(view)
	due := t.ending || !t.measuring.Pending(runs, usageEvery, view.Now) && runs
	if due {
		t.ending, t.measuring = false, core.Debounce{}
	}
	if due && t.agent.Usage != nil {
		about.Usage = t.agent.Usage(t.subject(view), t.getenv)
	}
	if view.Conversation.Prompt == "" {
		about.Conversation.Prompt = t.firstPrompt(view, due)
	}
	return about
}

// firstPrompt reads the transcript once for each conversation, and when asked again if it had no prompt yet.
func (t *transcript) firstPrompt(view core.View, again bool) string {
	if t.looked && t.first.ID == view.Conversation.ID && (t.first.Prompt != "" || !again) {
		return t.first.Prompt
	}
	t.first, t.looked = core.Conversation{ID: view.Conversation.ID}, true
	for line := range tail.Head(t.agent.Transcript(t.subject(view), t.getenv), transcriptHead) {
		if message, ok := t.agent.Message(line); ok && message.Who == core.WhoPrompt {
			t.first.Prompt = core.SanitizeLine(message.Text)
			break
		}
	}
	return t.first.Prompt
}

// Turn lets a source spare work between turns. It knows of a turn's end by having been asked about it.
type Turn struct {
	seen  bool
	ended core.UnixMicro
}

// Ends notes that the latest turn seems to have ended.
func (t *Turn) Ends(view core.View) { t.seen, t.ended = true, view.Began }

// Runs reports whether a turn has begun since the last end, or since the first look.
func (t *Turn) Runs(view core.View) bool {
	if !t.seen {
		t.Ends(view)
	}
	return view.Began != t.ended
}
