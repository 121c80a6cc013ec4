package alert

import (
	"testing"

	"tmux-agent-state/core"
)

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
