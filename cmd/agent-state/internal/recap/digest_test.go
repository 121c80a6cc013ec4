package recap

import (
	"strings"
	"testing"

	"tmux-agent-state/core"
)

func TestTheDigestGivesOnlyTheLastAnswerAndThatOnce(t *testing.T) {
	past := Past{From: ago(60), Now: noon, Period: "1h", Server: 7}
	for i, answer := range []string{"First answer", "Second answer"} {
		began, was := 50-20*i, []core.Status{core.StatusGone, core.StatusUnseen}[i]
		ended := change("api", began-10, "unseen", "working", began)
		ended.Outcome, ended.Answer = core.Done, answer
		past.Entries = append(past.Entries, change("api", began, "working", was, began+10), ended)
	}
	waiting := core.Pane{ID: "api", Window: "api", Record: core.Record{Phase: core.PhaseIdle, Unseen: true}}
	waiting.Changed = core.At(ago(20))
	for _, past.Agents = range [][]core.Pane{nil, {waiting}} {
		got := strings.Join(past.Digest(0), "\n")
		if strings.Contains(got, "First answer") || strings.Count(got, "Second answer") != 1 || strings.Contains(got, "WAITING") != (past.Agents != nil) {
			t.Errorf("got\n%s", got)
		}
	}
}
