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
				told := outgoing(alert.Alert{Kind: kind, Panes: panes}, config.Alerts{})
				sent := string(asJSON(told))
				if strings.Contains(sent, "SECRET") || !strings.Contains(sent, "claude in 0:api") {
					t.Errorf("%s, %s: sent %s", kind, state, sent)
				}
			}
		}
	}
}

func TestOnlyACommonToolIsNamed(t *testing.T) {
	for message, want := range map[string]string{
		"Bash: PGPASSWORD=x psql": "Bash",
		"WebFetch":                "WebFetch",
		"hunter2: is that right?": "",
		"Bash is slow: why?":      "",
		"mcp__acme__fire: Bob":    "",
	} {
		got := toolOf(core.Pane{Record: core.Record{Phase: core.PhaseDialog, Message: message}})
		if got != want {
			t.Errorf("%q: got %q, want %q", message, got, want)
		}
	}
}

func TestAWindowsNameLeavesOnlyIfItIsAName(t *testing.T) {
	for _, c := range []struct {
		pane         core.Pane
		name, window string
	}{
		{core.Pane{Window: "web"}, "web", "web"},
		{core.Pane{Window: "web", Label: "my job"}, "my job", "web"},
		{core.Pane{Window: "title", AutoNamed: true, Alias: "api:claude"}, "api:claude", "api:claude"},
		{core.Pane{Window: "claude 'mend it'", Alias: "claude 'mend it'%1"}, "api", "api"},
		{core.Pane{Window: "KEY=x"}, "api", "api"},
	} {
		c.pane.Dir = "/home/api"
		name, window := names(c.pane)
		if name != c.name || window != c.window {
			t.Errorf("%q: got %q and %q, want %q and %q", c.pane.Window, name, window, c.name, c.window)
		}
	}
}
