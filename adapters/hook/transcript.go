package hook

import (
	"os"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"tmux-agent-state/core"
	"tmux-agent-state/core/plumbing/disk"
	"tmux-agent-state/core/plumbing/rundir"
	"tmux-agent-state/tmux"
)

// maxTranscript bounds a transcript that we keep. The oldest messages make room.
const maxTranscript = 4 << 20

// transcripts keeps conversations in the run folder, for an agent that has no JSONL file of its own.
// Its plugin writes {"session": ID, "said": [{"id", "timestamp", …}]}, and each element becomes a line.
type transcripts struct{ server tmux.Server }

// file returns the name of a session's file, or "" if the id could not be part of a name.
func (transcripts) file(session string) string {
	if !core.PlainName(strings.ToLower(session)) {
		return ""
	}
	return session + ".jsonl"
}

// find returns the path of a session's transcript, or "".
func (t transcripts) find(session string) string {
	if t.file(session) == "" {
		return ""
	}
	return rundir.Find(t.server, t.file(session))
}

// keep adds messages by their time and once each: a resumed session's earlier ones come late, and a replay repeats some.
// Gapless ones replace all from their span of time, which another version of the agent may have told under other ids.
func (t transcripts) keep(session string, said []gjson.Result, gapless bool) error {
	if t.file(session) == "" || t.server.PID == 0 {
		return nil
	}
	path, err := rundir.Path(t.server, t.file(session))
	if err != nil {
		return err
	}
	spanned := func(at string) bool {
		return gapless && len(said) > 0 && said[0].Get("timestamp").Str <= at && at <= said[len(said)-1].Get("timestamp").Str
	}
	old, _ := os.ReadFile(path)
	var all []gjson.Result
	for line := range strings.Lines(string(old)) {
		id := gjson.Get(line, "id").Str
		again := slices.ContainsFunc(said, func(message gjson.Result) bool { return message.Get("id").Str == id })
		if !again && !spanned(gjson.Get(line, "timestamp").Str) {
			all = append(all, gjson.Parse(strings.TrimSpace(line)))
		}
	}
	all = append(all, said...)
	slices.SortStableFunc(all, func(a, b gjson.Result) int { return strings.Compare(a.Get("timestamp").Str, b.Get("timestamp").Str) })
	var text strings.Builder
	for _, message := range all {
		text.WriteString(message.Raw + "\n")
	}
	kept := text.String()
	if over := len(kept) - maxTranscript; over > 0 {
		_, kept, _ = strings.Cut(kept[over:], "\n")
	}
	return disk.Replace(path, []byte(kept))
}
