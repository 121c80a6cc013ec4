package core

import (
	"maps"
	"testing"
)

func TestAnAgentKeepsItsNumberAndANewcomerTakesTheLowestFree(t *testing.T) {
	in := func(id string, phase Phase) Pane { return Pane{ID: id, Record: Record{Phase: phase}} }
	held := Numbers{"%1": 1, "%2": 2, "%3": 3, "%4": 4, "%9": 5}
	got := held.Renew([]Pane{
		in("%0", PhaseIdle), in("%1", PhaseSuspended), {ID: "%2"}, in("%3", PhaseCrashed), in("%4", PhaseWorking), in("claude:a", PhaseIdle),
	})
	if want := (Numbers{"%0": 2, "%1": 1, "%3": 3, "%4": 4, "claude:a": 5}); !maps.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
