package claude

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"tmux-agent-state/core"
	"tmux-agent-state/core/decide/timing"
	"tmux-agent-state/core/observe/proc"
	"tmux-agent-state/core/observe/tail"
)

const transcriptTail = 4 << 20

// transcript returns the path of the session's transcript, or "". Its folder is
// named after the directory in which the session began, in a way that varies with the version.
func (s session) transcript(configDir string) string {
	projects := proc.Path(s.pid, filepath.Join(configDir, "projects"))
	folders, _ := os.ReadDir(projects)
	for _, folder := range folders {
		path := filepath.Join(projects, folder.Name(), filepath.Base(s.id)+".jsonl")
		if _, err := os.Stat(path); err == nil {
			return path
		}
	}
	return ""
}

// restriction keeps a session in plan mode, which a flag of its launch would otherwise overrule.
func restriction(transcript string) []string {
	for line := range tail.Lines(transcript, transcriptTail) {
		switch gjson.Get(line, "permissionMode").Str {
		case "":
		case "plan":
			return []string{"--permission-mode", "plan"}
		default:
			return nil
		}
	}
	return nil
}

func finishes(line string) bool {
	return strings.Contains(line, `"end_turn"`) && gjson.Get(line, "message.stop_reason").Str == "end_turn" &&
		!gjson.Get(line, "isSidechain").Bool() && !gjson.Get(line, "isAbortedMidStream").Bool()
}

// outcome is how a turn ended. No hook that every version knows tells an interrupt from an answer.
type outcome int

const (
	unknown outcome = iota // there is no transcript
	unfinished
	interrupted
	finished
)

// turnEnd reads how the turn that ended at about the given time did so, and its closing question or its error.
func turnEnd(transcript string, ended core.UnixMicro) (outcome, core.Claim) {
	result, current := unknown, false
	for text := range tail.Lines(transcript, transcriptTail) {
		result = unfinished
		line := gjson.Parse(text)
		kind := line.Get("type").Str
		if kind != "user" && kind != "assistant" && kind != "system" || line.Get("isSidechain").Bool() || line.Get("isMeta").Bool() {
			continue
		}
		written, err := time.Parse(time.RFC3339, line.Get("timestamp").Str)
		current = current || err != nil || written.After(ended.Time().Add(-timing.LogFresh))
		if !current {
			break
		}
		said := lastText(line)
		switch stop := line.Get("message.stop_reason").Str; {
		case kind == "system":
			continue
		case kind == "user" && strings.HasPrefix(said, "[Request interrupted"):
			return interrupted, core.Claim{}
		case kind == "user" && strings.HasPrefix(said, "<local-command-stdout>"): // such as /compact
			return finished, core.Claim{}
		case line.Get("isApiErrorMessage").Bool():
			return finished, failure(line, said)
		case kind == "assistant" && stop != "tool_use" && !line.Get("isAbortedMidStream").Bool():
			return finished, core.Claim{Question: core.TrailingQuestion(said)}
		}
		break
	}
	return result, core.Claim{}
}

func lastText(line gjson.Result) string {
	content := line.Get("message.content")
	return cmp.Or(content.Str, content.Get(`@reverse|#(type=="text").text`).Str)
}

// nothingFollows reports whether a transcript ends in the line that comes after the stop hooks have let a turn end,
// with no subagent left running and no prompt queued during the turn.
func nothingFollows(transcript string) bool {
	closed := false
	for text := range tail.Lines(transcript, transcriptTail) {
		if closed && !strings.Contains(text, `"queue-operation"`) && !strings.Contains(text, `"turn_duration"`) {
			continue
		}
		line := gjson.Parse(text)
		switch kind := line.Get("type").Str; {
		case kind == "queue-operation":
			return false
		case line.Get("subtype").Str == "turn_duration":
			if closed || line.Get("pendingBackgroundAgentCount").Int() > 0 {
				return closed
			}
			closed = true
		case !closed && (kind == "user" || kind == "assistant"):
			return false
		}
	}
	return closed
}
