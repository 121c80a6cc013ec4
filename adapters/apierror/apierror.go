// Package apierror puts the errors of model providers in plain words.
package apierror

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"tmux-agent-state/core"
)

// Plain returns an error as one line, with the message of a JSON body in place of that body.
func Plain(text string) string {
	if end := strings.LastIndex(text, "]"); end > 0 && strings.HasPrefix(text, "[API Error") { // advice follows the bracket
		text = text[1:end]
	}
	for range 2 { // a gateway wraps the provider's body in its own
		if at := strings.Index(text, "{"); at >= 0 {
			body := text[at:]
			text = text[:at] + cmp.Or(gjson.Get(body, "error.message").Str, gjson.Get(body, "message").Str, body)
		}
	}
	return core.SanitizeLine(text)
}
