package tool

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"tmux-agent-state/core"
)

var (
	jsonStart = core.NewPattern(`\{\s*"`)
	limit     = core.NewPattern(`(?i)usage limit|hit your \S+ limit|exceeded your current quota`)
)

// Failure returns the end of a turn that an error has stopped. Where the error quotes a provider's JSON, only its message stays.
func Failure(text string) core.Claim {
	if found := jsonStart().FindStringIndex(text); found != nil {
		at := found[0]
		body, words := gjson.Parse(text[at:]), ""
		for _, path := range []string{"error.message", "message", "detail", "error", "error.type", "type"} {
			words = cmp.Or(words, body.Get(path).Str)
		}
		text = Label(strings.TrimRight(text[:at], ":[ "), Failure(words).Message)
	}
	claim := core.Claim{State: core.Idle, Message: core.SanitizeLine(text), Ending: core.Ending{Outcome: core.Failed}}
	if limit.Match(text) {
		claim.Outcome = core.Limited
	}
	return claim
}
