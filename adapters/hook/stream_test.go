package hook

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"tmux-agent-state/core"
)

func TestEventsAtHandKeepTheirTurnsAndLoseTheirFlicker(t *testing.T) {
	for events, want := range map[string]string{
		"idle working idle":                          "idle working idle",
		"working idle working idle":                  "working idle working idle",
		"working blocked idle":                       "working idle",
		"working blocked working":                    "working",
		"working blocked":                            "working",
		"true working idle working idle false":       "idle",
		"true working idle false working idle":       "idle working idle",
		strings.Repeat("working idle ", 2*maxQueued): "idle" + strings.Repeat(" working idle", maxQueued/2-1),
	} {
		var lines, sent []string
		for event := range strings.FieldsSeq(events) {
			if event == "true" || event == "false" {
				lines = append(lines, `{"replay":`+event+"}\n")
			} else {
				lines = append(lines, fmt.Sprintf("{\"state\":%q}\n", event))
			}
		}
		latest := make(chan queue, 1)
		_ = follow(strings.NewReader(strings.Join(lines, "")), core.Agent{}, func(line string) (core.Report, bool) {
			return core.Report{Claim: core.Claim{State: core.ParseState(gjson.Get(line, "state").Str)}}, true
		}, transcripts{}, latest)
		deliver(latest, func(report core.Report) bool {
			sent = append(sent, report.State.String())
			return true
		})
		if got := strings.Join(sent, " "); got != want+" " { // the last report says that the agent has gone
			t.Errorf("%s: sent %q, want %q", events, got, want)
		}
	}
}
