package roster

import (
	"os"
	"strings"
	"sync"
	"time"

	"github.com/tidwall/gjson"

	"tmux-agent-state/cmd/agent-state/internal/format"
	"tmux-agent-state/core"
	"tmux-agent-state/core/observe/tail"
	"tmux-agent-state/core/observe/watch"
	"tmux-agent-state/core/plumbing/lang"
)

const (
	// stepLines is how many of a transcript's last lines may hold the call that is running, and promptLines the latest prompt.
	stepLines, promptLines = 200, 2000
	// quietAfter is how long a working agent must have written nothing for that to be worth a word.
	quietAfter = 5 * time.Minute
)

// Activity is what an agent is doing, as its transcript tells. It is part of a Detail, and its texts are safe to show.
type Activity struct {
	// Prompt is the start of the latest one, and Step the tool that is running. Either is "" if it is not known.
	Prompt, Step string
	// ProgressAt is when the agent last wrote to its conversation, reported or changed its state, in Unix seconds.
	ProgressAt int64
	// logged means that it has a transcript, without which an old ProgressAt says nothing.
	logged bool
}

// Doing returns a line about a working agent: its step or else a prompt that is not its task, after its silence if that is long.
func (a Activity) Doing(pane core.Pane, now time.Time) string {
	if pane.State() != core.Working {
		return ""
	}
	text := a.Step
	if text == "" && a.Prompt != "" && a.Prompt != Task(pane) {
		text = "> " + a.Prompt
	}
	if quiet := now.Sub(time.Unix(a.ProgressAt, 0)); a.logged && quiet >= quietAfter {
		text = strings.TrimSuffix(lang.Textf("last step %s ago", format.Span(quiet))+" · "+text, " · ")
	}
	return text
}

// activity takes the transcript that the agent's Usage has found, if any.
func (r Roster) activity(pane core.Pane, found string) Activity {
	pane.Usage.Transcript = found
	agent, path := r.Adapter(pane), r.transcript(pane)
	written := watch.Written(agent, path)
	read := readTranscript(agent, path)
	activity := Activity{Prompt: read.prompt, ProgressAt: max(pane.Since, max(written, pane.Report.At).Time().Unix()), logged: written != 0}
	if pane.Phase == core.PhaseWorking {
		activity.Step = read.step
	}
	if activity.Prompt == "" && pane.Turn <= 1 { // the record has only the first
		activity.Prompt = core.SanitizeLine(pane.Conversation.Prompt)
	}
	return activity
}

// reading is what a transcript told when it was as file says.
type reading struct {
	file         os.FileInfo
	prompt, step string
}

// readings holds the last reading of each path. The prompt of a long turn lies megabytes back, and the board asks often.
var readings sync.Map

func readTranscript(agent core.Agent, path string) reading {
	const overlap = 256 << 10 // a line may have been half written
	file, err := os.Stat(path)
	if err != nil {
		return reading{}
	}
	now, reach := reading{file: file}, int64(answerTail)
	if kept, ok := readings.Load(path); ok {
		last := kept.(reading)
		grown := file.Size() - last.file.Size()
		if grown == 0 && file.ModTime().Equal(last.file.ModTime()) {
			return last
		}
		if grown > 0 && os.SameFile(file, last.file) {
			now.prompt, reach = last.prompt, min(reach, grown+overlap)
		}
	}
	lines := 0
	for line := range tail.Lines(path, reach) {
		if lines++; lines > promptLines {
			break
		}
		if message, ok := agent.Message(line); ok && message.Who == core.WhoPrompt {
			now.prompt = core.SanitizeLine(message.Text)
			break
		}
	}
	now.step = runningCall(agent, path)
	readings.Store(path, now)
	return now
}

// runningCall returns the first call since the latest prompt that has not ended: the others may be waiting for it.
func runningCall(agent core.Agent, path string) (step string) {
	if agent.Calls == nil {
		return ""
	}
	ended, lines := map[string]bool{}, 0
	for line := range tail.Lines(path, answerTail/4) {
		lines++
		if message, _ := agent.Message(line); message.Who == core.WhoPrompt || lines > stepLines {
			break
		}
		first := true
		for _, call := range agent.Calls(line) {
			if call.Text == "" {
				ended[call.ID] = true
			} else if first && !ended[call.ID] && gjson.Valid(line) {
				step, first = core.SanitizeLine(call.Text), false
			}
		}
	}
	return step
}
