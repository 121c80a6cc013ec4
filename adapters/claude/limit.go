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

// limitWait follows what a limited Claude Code says about going on by itself.
type limitWait struct {
	path   string
	size   int64
	notice string
	at     core.UnixMicro
}

// amend gives an idle claim the notice that has come since the pane last changed. It reads the transcript only if that has grown.
func (l *limitWait) amend(claim core.Claim, pane core.Pane) core.Claim {
	if info, err := os.Stat(l.path); err == nil && info.Size() != l.size {
		l.size = info.Size()
		l.notice, l.at = lastNotice(l.path)
	}
	if l.at > pane.Changed {
		claim.Message, claim.Ending = l.notice, core.Ending{Outcome: core.Limited, ResetsAt: pane.ResetsAt, Resumes: goesOn.Match(l.notice)}
	}
	return claim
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
