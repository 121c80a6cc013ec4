package roster

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"
	"unicode"

	"tmux-agent-state/core"
	"tmux-agent-state/core/act/input"
	"tmux-agent-state/core/observe/tail"
)

// turnTail is how far back in a transcript the prompt of a turn is looked for.
const turnTail = 64 << 20

// The reasons for which a prompt whose turn has ended has no answer to print.
var (
	// ErrNotAnswered means that the prompt did not get to the model, or that its answer cannot be told from another's.
	ErrNotAnswered = errors.New("no answer to this prompt")
	// ErrOutOfReach means that the agent keeps its answers where we cannot read them.
	ErrOutOfReach = errors.New("the turn has ended, but this agent's answers cannot be read")

	errNotPassed = fmt.Errorf("%w: it is not in the conversation, so a hook may have refused it", ErrNotAnswered)
	errLeft      = fmt.Errorf("%w: the agent has left the conversation that it was given in", ErrNotAnswered)
	errJoined    = fmt.Errorf("%w: another was typed during its turn; agent-state last prints the latest answer", ErrNotAnswered)
	errNoWords   = fmt.Errorf("%w: its turn ended without words", ErrNotAnswered)
)

// Follow begins to follow the turn of a prompt. The function that it returns takes the pane in which a turn has since
// finished, and gives the answer to that prompt and to no other, safe to print. A command may have none.
func (r Roster) Follow(ctx context.Context, target input.Target, sent input.Sent) func(ended core.Pane) (string, error) {
	ctx, stop := context.WithCancel(ctx)
	typed := make(chan bool, 1)
	go func() { // without a transcript, only the input box tells of a prompt that joins the turn
		typed <- target.SeesTyping(ctx, func(pane core.Pane) bool { return pane.Remote() || r.hasTranscript(pane) })
	}()
	return func(ended core.Pane) (string, error) {
		stop()
		for {
			answer, settled, err := r.answerTo(sent, ended)
			switch {
			case !settled && ended.Changed.Within(answerLag, core.At(r.App.Now())):
				time.Sleep(50 * time.Millisecond)
			case answer != "" && !r.hasTranscript(ended) && <-typed:
				return "", errJoined
			default:
				return answer, err
			}
		}
	}
}

// hasTranscript is false for one whose messages have no times, since those tell this turn's from an earlier one's.
func (r Roster) hasTranscript(pane core.Pane) bool {
	path, read := r.transcript(pane), r.Adapter(pane).Message
	for text := range tail.Lines(path, answerTail) {
		if message, said := read(text); said {
			return message.At != 0
		}
	}
	_, err := os.Stat(path)
	return err == nil
}

// answerTo reads the answer as it stands now. Unless it is settled, the agent may still be writing it.
func (r Roster) answerTo(sent input.Sent, ended core.Pane) (answer string, settled bool, err error) {
	agent := r.Adapter(ended)
	if !r.hasTranscript(ended) {
		awaited := agent.Transcript != nil && ended.Reported()
		answer, err = recordedAnswer(sent, ended, awaited)
		return answer, !awaited, err
	}
	turn := readExchange(linesSince(r.transcript(ended), agent, sent.Typed), sent, ended.Changed)
	switch {
	case !turn.asked && !sent.Command && sent.Conversation != "" && sent.Conversation != ended.Conversation.ID:
		return "", false, errLeft
	case !turn.asked && !sent.Command:
		return "", false, errNotPassed
	case turn.joined && !turn.finished:
		return "", true, errJoined
	case turn.last.Who == core.WhoAnswer:
		return core.Printable(turn.last.Text), turn.joined || ended.Answer == "" || matches(turn.last, ended), nil
	case turn.last.Who == core.WhoError && (turn.joined || ended.Answer == ""):
		return "", turn.joined, fmt.Errorf("%w: %s", ErrNotAnswered, core.SanitizeLine(turn.last.Text))
	case turn.joined:
		return "", true, errNoWords
	}
	answer, err = recordedAnswer(sent, ended, true)
	return answer, sent.Command && ended.Answer == "", err
}

// recordedAnswer returns the one line that the record has, if that is about the prompt's turn.
// readable says that an answer would have been found, had there been one.
func recordedAnswer(sent input.Sent, ended core.Pane, readable bool) (string, error) {
	switch {
	case sent.Command: // a screen still shows the answer before
		return "", nil
	case ended.TurnID() != sent.Turn && (!sent.Queued || ended.Turn != sent.Turn.Number+1): // a queued prompt may get the next turn
		return "", errJoined
	case ended.Answer != "" && !ended.Remote():
		return ended.Answer, nil
	case readable:
		return "", errNoWords
	}
	return "", ErrOutOfReach
}

// line is what one line of a transcript tells. finishes is as in core.Agent.
type line struct {
	core.Message
	finishes bool
}

// linesSince returns, in the transcript's order, its messages from a time on, and the ends of answers among them.
func linesSince(path string, agent core.Agent, since core.UnixMicro) []line {
	var lines []line
	prompted := false
	for text := range tail.Lines(path, turnTail) {
		message, said := agent.Message(text)
		old := said && isBefore(message, since)
		if old && prompted { // until then it may be a copy, as a compaction writes them
			break
		}
		finishes := agent.Finishes != nil && agent.Finishes(text)
		if !old && (said || finishes) {
			lines = append(lines, line{message, finishes})
			prompted = prompted || message.Who == core.WhoPrompt
		}
	}
	slices.Reverse(lines)
	return lines
}

// isBefore allows for a time that is given in whole seconds.
func isBefore(message core.Message, at core.UnixMicro) bool {
	if message.At.Time().Nanosecond() == 0 {
		at = core.At(at.Time().Truncate(time.Second))
	}
	return message.At < at
}

// exchange is what a transcript tells of one prompt.
type exchange struct {
	// asked means that it has the prompt, and joined that another came before the agent was seen to rest.
	asked, joined bool
	// last is the last answer or error before any other prompt. finished means that the model had no more to say.
	last     core.Message
	finished bool
}

// readExchange reads the lines that were written since a prompt was typed. ended is when the agent was next seen to rest.
func readExchange(lines []line, sent input.Sent, ended core.UnixMicro) exchange {
	var turn exchange
	var own core.Message
	for _, line := range lines {
		switch {
		case line.Who == "":
		case line.Who != core.WhoPrompt:
			turn.last, turn.finished = line.Message, false
		case !turn.asked && isOwn(line.Message, sent):
			turn, own = exchange{asked: true}, line.Message
		case !turn.asked && sent.Queued: // it was ahead in the queue
		case turn.asked && line.At == own.At: // it is another part of the same message
		default:
			turn.joined = line.At <= ended
			return turn
		}
		turn.finished = turn.finished || line.finishes && turn.last.Who != ""
	}
	return turn
}

// isOwn knows a prompt by its words. An agent may write other words, as it does for a command, but then at once.
func isOwn(prompt core.Message, sent input.Sent) bool {
	atOnce := prompt.At <= sent.Taken || sent.Command && prompt.At.Time().Before(sent.Taken.Time().Add(beganSlack))
	return atOnce && !sent.Queued || strings.Contains(unspaced(prompt.Text), unspaced(sent.Text))
}

func unspaced(text string) string { return strings.Join(strings.FieldsFunc(text, unicode.IsSpace), "") }
