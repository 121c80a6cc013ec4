package codex

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"tmux-agent-state/core"
	"tmux-agent-state/core/observe/tail"
)

// usage reads the last count of tokens in the rollout, and the model too if no hook has told it.
func (a *adapter) usage(pane core.Pane, getenv core.Getenv) core.Usage {
	found := core.Usage{Transcript: pane.Usage.Transcript, Model: pane.Usage.Model}
	if path := a.rolloutOf(pane, a.Folder(getenv)); path != found.Transcript {
		found = core.Usage{Transcript: path}
	}
	for line := range tail.Lines(found.Transcript, rolloutTail) {
		if found.Used == 0 && strings.Contains(line, `"token_count"`) && gjson.Valid(line) {
			info := gjson.Get(line, "payload.info")
			found.Used, found.Window = info.Get("last_token_usage.total_tokens").Int(), info.Get("model_context_window").Int()
		} else if gjson.Get(line, "type").Str == "turn_context" {
			found.Model = cmp.Or(found.Model, gjson.Get(line, "payload.model").Str)
		}
		if found.Used > 0 && found.Model != "" {
			break
		}
	}
	return found
}
