//go:build live

package live

import (
	"cmp"
	"slices"
	"strings"
	"testing"
)

// TestJudge spoils a true trace in one way at a time, so that a passing suite means something.
func TestJudge(t *testing.T) {
	shown := func(at millis, value string) event { return event{T: at, Type: "shown", Value: &value} }
	message := func(at millis, value string) event { return event{T: at, Type: "message", Value: &value} }
	sound := func(at millis) event { return event{T: at, Type: "sound"} }
	truth := func(at millis, state string) event { return event{T: at, Type: "truth", State: state} }
	keys := func(at millis) event { return event{T: at, Type: "keys"} }

	// A dialog is approved and the turn ends; a second turn is interrupted; the agent is killed.
	honest := trace{
		truth(100, idle),
		keys(2000), truth(2100, working), shown(2900, working),
		{T: 5000, Type: "truth", State: blocked, Message: "make"}, shown(4900, blocked), message(4901, "Bash: make"), sound(5400),
		keys(8000), truth(8100, working), shown(8200, working),
		truth(12000, idle), shown(12100, idle), sound(12600),
		keys(15000), truth(15100, working), shown(15200, working),
		keys(18000), truth(18100, idle), shown(18200, idle),
		{T: 21000, Type: "signal"}, truth(21100, gone), shown(21200, ""),
		{T: 24000, Type: "end"},
	}
	for name, test := range map[string]struct {
		drop  millis
		add   trace
		fault string
	}{
		"nothing wrong":         {},
		"late dot":              {drop: 2900, add: trace{shown(3400, working)}, fault: `was "" for 0.30 s from 3.10 s, want working`},
		"approval missed":       {drop: 8200, fault: `was "blocked"`},
		"dot outlives agent":    {drop: 21200, fault: "want gone"},
		"no message":            {drop: 4901, fault: `want it to name "make"`},
		"silent dialog":         {drop: 5400, fault: "no sound for becoming blocked"},
		"silent end":            {drop: 12600, fault: "no sound for becoming idle"},
		"two sounds":            {add: trace{sound(5900)}, fault: "a sound at 5.90 s"},
		"sound while working":   {add: trace{sound(10000)}, fault: "a sound at 10.00 s"},
		"sound at an interrupt": {add: trace{sound(18600)}, fault: "a sound at 18.60 s"},
		"sound at a kill":       {add: trace{sound(21600)}, fault: "a sound at 21.60 s"},
		"other pane wrong": {
			add:   trace{{T: 200, Type: "other", Pane: "%2", Event: new(truth(0, working))}},
			fault: "pane %2: @agent_state",
		},
	} {
		t.Run(name, func(t *testing.T) {
			events := slices.DeleteFunc(slices.Concat(honest, test.add), func(e event) bool { return e.T == test.drop })
			slices.SortFunc(events, func(a, b event) int { return cmp.Compare(a.T, b.T) })
			faults := judge(events)
			if len(faults) != min(1, len(test.fault)) || !strings.Contains(strings.Join(faults, ""), test.fault) {
				t.Errorf("faults = %q, want %q", faults, test.fault)
			}
		})
	}
}
