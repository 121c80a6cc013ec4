package claude

import (
	"os"
	"strings"

	"github.com/tidwall/gjson"

	"tmux-agent-state/core"
	"tmux-agent-state/core/observe/tail"
)

// noAnswerFollows begins a user's line that the model does not answer.
var noAnswerFollows = core.NewPattern(`\A(\[Request interrupted|<local-command-|<command-name>|<bash-)`)

// progress is how far a transcript has got. It tells the state where no session file does.
type progress struct {
	// inTurn means that its last message, written at that time, calls for another. prompt is that message, if it is a user's text.
	inTurn bool
	at     core.UnixMicro
	prompt string
	size   int64
}

// transcripts holds the progress of each file, by its path.
type transcripts map[string]progress

// read reads a file only if it has grown.
func (t transcripts) read(path string) progress {
	info, err := os.Stat(path)
	if err != nil {
		return progress{}
	}
	if info.Size() != t[path].size {
		last := lastMessage(path)
		last.size = info.Size()
		t[path] = last
	}
	return t[path]
}

func lastMessage(transcript string) progress {
	for text := range tail.Lines(transcript, transcriptTail) {
		line := gjson.Parse(text)
		kind := line.Get("type").Str
		if kind != "user" && kind != "assistant" || !gjson.Valid(text) {
			continue
		}
		last, said := progress{at: core.At(line.Get("timestamp").Time())}, lastText(line)
		switch {
		case kind == "assistant":
			last.inTurn = line.Get("message.stop_reason").Str == "tool_use" || said == ""
		case line.Get("isMeta").Bool() && !strings.HasPrefix(said, "Stop hook"):
			continue
		default:
			last.inTurn, last.prompt = !noAnswerFollows.Match(said), said
		}
		return last
	}
	return progress{}
}
