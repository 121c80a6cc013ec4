package store

import (
	"encoding/base64"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"tmux-agent-state/core"
	"tmux-agent-state/tmux"
)

func TestARecordSurvivesItsOptions(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := func() string { return core.SanitizeLine(rapid.String().Draw(t, "text")) }
		record := core.Record{Agent: text(), Phase: core.PhaseOf(core.State(rapid.IntRange(1, 3).Draw(t, "state"))), Message: text(), Since: 1, Unseen: rapid.Bool().Draw(t, "unseen")}
		record.Reporter, record.NoAlert, record.Report.Message = core.FromHook, core.NoAlertWatched, text()
		record.Conversation = core.Conversation{ID: text(), Dir: text(), Args: text() + "\x00" + text()}
		if got := encode(record).record(); got != record {
			t.Fatalf("got %+v, want %+v", got, record)
		}
	})
}

func TestOfARecordOfAnotherVersionOnlyThePublicOptionsCount(t *testing.T) {
	private := base64.RawURLEncoding.EncodeToString([]byte(`{"Revision":3,"Owner":{"PID":8,"Start":9},"Phase":"working"}`))
	for want, stored := range map[core.Status]options{
		core.StatusBlocked: {State: "blocked"},
		core.StatusFailed:  {State: "idle", Outcome: "failed", Failure: "1"},
		core.StatusIdle:    {State: "idle", Outcome: "failed"},
		core.StatusUnseen:  {State: "idle", Outcome: "done", Unseen: "1"},
	} {
		stored.Private = private
		if record := stored.record(); record.Mark() != want || record.Private != (core.Private{}) {
			t.Errorf("%+v is read as %+v", stored, record)
		}
	}
}

func TestAWriteIsGuardedByTheRecordThatWasReadAndSetsOnlyWhatDiffers(t *testing.T) {
	before := core.Pane{ID: "%1", Record: core.Record{Agent: "a", Phase: core.PhaseDialog, Message: "one"}}
	after := before.Record
	after.Message = "two"
	stored := encode(before.Record)
	line := Snapshot{stored: map[string]options{"%1": stored}}.write(0, core.Change{Before: before, After: after})
	if text := tmux.Line(line...); !strings.Contains(tmux.Line(line[0]), stored.Private) || strings.Count(text, `"-p" "-t"`) != 1 || strings.Contains(text, "if-shell") {
		t.Errorf("got %s", text)
	}
}

func TestOnlyTheChangesThatTmuxConfirmsAreMade(t *testing.T) {
	panes := []core.Pane{{ID: "%1"}, {ID: "%2"}}
	working := core.Record{Phase: core.PhaseWorking}
	result := Result{Snapshot: Snapshot{Panes: panes}}
	result.keep([]core.Change{{Before: panes[0], After: working}, {Before: panes[1], After: working}}, "on\n1 made 41\ndone\n")
	if !result.Raced || !result.Done || len(result.Made) != 1 || result.Made[0].Number != 41 || result.Panes[0].State() != core.None || result.Panes[1].State() != core.Working {
		t.Errorf("got %+v", result)
	}
}
