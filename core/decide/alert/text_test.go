package alert

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"tmux-agent-state/core"
)

func inWindow(index int, window string, state core.State, message string) core.Pane {
	return core.Pane{Session: "work", WindowIndex: index, Window: window, Record: core.Record{Agent: "claude", Phase: core.PhaseOf(state), Message: message}}
}

func TestWording(t *testing.T) {
	api, web, docs := inWindow(1, "api", core.Blocked, "Bash: make"), inWindow(2, "web\x1b\n", core.Blocked, ""), inWindow(3, "docs", core.Idle, "")
	for want, alert := range map[string]Alert{
		"claude in 1:api needs you: Bash: make":    {Kind: Change, Panes: []core.Pane{api}},
		"claude in [work] 2:web still needs you":   {Kind: Reminder, Panes: []core.Pane{web}, Sessions: true},
		"Quiet is over: claude in 3:docs finished": {Kind: Summary, Panes: []core.Pane{docs}},
		"2 agents need you, 1 finished (1:api, 2:web, 3:docs): claude in 1:api needs you: Bash: make | claude in 2:web needs you | claude in 3:docs finished": {
			Kind: Change, Panes: []core.Pane{api, web, docs},
		},
	} {
		if got := alert.Line(1000); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestALongTextLosesDetailsBeforeItLosesAPane(t *testing.T) {
	var alert Alert
	for i := range 60 {
		alert.Panes = append(alert.Panes, inWindow(i, fmt.Sprintf("job%02d", i), core.Blocked, strings.Repeat("語", 200)))
		for _, limit := range []int{100, 1000, 4000} {
			for _, text := range []string{alert.Body(limit), alert.Line(limit)} {
				if len(text) > limit || !utf8.ValidString(text) {
					t.Fatalf("%d panes: %q is not UTF-8 of at most %d bytes", i+1, text, limit)
				}
				for _, pane := range alert.Panes {
					if limit >= 1000 && !strings.Contains(alert.Title()+text, pane.Window) {
						t.Fatalf("%d panes in %d bytes: %s is not in %q", i+1, limit, pane.Window, text)
					}
				}
			}
		}
	}
}
