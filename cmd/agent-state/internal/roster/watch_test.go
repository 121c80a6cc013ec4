package roster

import (
	"strings"
	"testing"
	"time"

	"tmux-agent-state/core"
)

func TestWatchPrintsNoLineForProgressAlone(t *testing.T) {
	var out strings.Builder
	w := watcher{out: &out, printed: map[string]Listed{}}
	for second, phase := range []core.Phase{core.PhaseWorking, core.PhaseWorking, core.PhaseDialog} {
		pane := core.Pane{ID: "%1", Record: core.Record{Agent: "job", Phase: phase}}
		pane.Report.At = core.At(time.Unix(int64(1000+second), 0))
		if err := w.take(Roster{Agents: []core.Pane{pane}}, pane.ID); err != nil {
			t.Fatal(err)
		}
	}
	if lines := strings.Count(out.String(), "\n"); lines != 2 {
		t.Errorf("got %d lines, want 2:\n%s", lines, out.String())
	}
}
