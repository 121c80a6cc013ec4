package channel

import (
	"reflect"
	"strings"
	"testing"

	"tmux-agent-state/core"
	"tmux-agent-state/core/decide/alert"
	"tmux-agent-state/core/plumbing/config"
)

// fill gives every text in a value the same words, so that a field which is added later is tested too.
func fill(value reflect.Value, text string) {
	switch {
	case !value.CanSet():
	case value.Kind() == reflect.String:
		value.SetString(text)
	case value.Kind() == reflect.Struct:
		for i := range value.NumField() {
			fill(value.Field(i), text)
		}
	}
}

func TestOnlyNamesAndCodesLeaveByDefault(t *testing.T) {
	for _, kind := range []alert.Kind{alert.Change, alert.Reminder, alert.Summary, alert.Context} {
		for _, state := range []core.State{core.Blocked, core.Idle, core.None} {
			var pane core.Pane
			fill(reflect.ValueOf(&pane).Elem(), "SECRET=1 psql")
			pane.ID, pane.Session, pane.Agent, pane.Label = "%1", "work", "claude", ""
			pane.Dir, pane.Origin = "/SECRET/api", core.Origin{}
			pane.Phase, pane.Outcome = core.PhaseOf(state), core.Failed
			for _, panes := range [][]core.Pane{{pane}, {pane, pane}} {
				told := alert.Alert{Kind: kind, Panes: panes}.Outgoing(config.Alerts{})
				sent := string(asJSON(told)) + told.Listing(1000)
				if strings.Contains(sent, "SECRET") || !strings.Contains(sent, "claude in 0:api") {
					t.Errorf("%s, %s: sent %s", kind, state, sent)
				}
			}
		}
	}
}
