package claude

import (
	"os"
	"time"

	"github.com/tidwall/gjson"

	"tmux-agent-state/adapters/tool"
	"tmux-agent-state/core"
	"tmux-agent-state/core/observe/tail"
)

var (
	// limitNotice is what Claude Code logs about its wait for a limit's end, and goesOn tells the notices that promise a new turn.
	limitNotice = core.NewPattern(`\A(Usage limit|Automatic continue) `)
	goesOn      = core.NewPattern(`(?i)(set to continue|continuing) automatically`)
)

// failure reads the line of an API error. A 429 that is no plan's limit is a plain failure.
func failure(line gjson.Result, said string) core.Claim {
	claim := tool.Failure(said)
	if line.Get("apiError").Str == "usage_limit_reached" || line.Get("quotaLimits.status").Str == "rejected" {
		claim.Outcome, claim.ResetsAt = core.Limited, line.Get("quotaLimits.resetsAt").Int()
	}
	return claim
}

// notices follows what a limited Claude Code says in its transcript about going on by itself.
type notices struct {
	// path is the transcript of the session id, and claim its last notice when it had that size.
	id, path string
	size     int64
	claim    core.Claim
}

// find returns the session's transcript, or "".
func (n *notices) find(s session, folder string) string {
	if n.id != s.id || n.path == "" {
		*n = notices{id: s.id, path: s.transcript(folder)}
	}
	return n.path
}

// last returns the idle claim that the last notice calls for, or the zero one. It reads the transcript only if that has grown.
func (n *notices) last(s session, folder string) core.Claim {
	if n.id != s.id {
		n.find(s, folder)
	}
	info, err := os.Stat(n.path)
	if err != nil || info.Size() == n.size {
		return n.claim
	}
	n.size, n.claim = info.Size(), core.Claim{}
	if notice, at := lastNotice(n.path); notice != "" {
		ending := core.Ending{Outcome: core.Limited, Resumes: goesOn.Match(notice)}
		n.claim = core.Claim{State: core.Idle, Message: notice, Ending: ending, At: at}
	}
	return n.claim
}

// lastNotice returns the last notice about a limit since the last answer or error.
func lastNotice(transcript string) (string, core.UnixMicro) {
	for text := range tail.Lines(transcript, transcriptTail) {
		line := gjson.Parse(text)
		switch kind, content := line.Get("type").Str, line.Get("content").Str; {
		case kind == "assistant":
			return "", 0
		case kind == "system" && limitNotice.Match(content):
			at, _ := time.Parse(time.RFC3339, line.Get("timestamp").Str)
			return content, core.At(at)
		}
	}
	return "", 0
}
