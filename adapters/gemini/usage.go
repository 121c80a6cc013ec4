package gemini

import (
	"github.com/tidwall/gjson"

	"tmux-agent-state/core"
	"tmux-agent-state/core/tail"
)

const chatTail = 4 << 20

// usage reads the last answer in the chat log, which only a hook names. Nothing tells the size of the window.
func usage(pane core.Pane, _ core.Getenv) core.Usage {
	for line := range tail.Lines(pane.Usage.Transcript, chatTail) {
		if gjson.Get(line, "type").Str != "gemini" || !gjson.Valid(line) {
			continue
		}
		if used := gjson.Get(line, "tokens.total").Int(); used > 0 {
			return pane.Usage.With(core.Usage{Model: gjson.Get(line, "model").Str, Used: used})
		}
	}
	return pane.Usage
}
