package test

import (
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

func TestEveryCommandTakesTheSameTargets(t *testing.T) {
	r := newRig(t)
	r.ok("agent-report", "--agent", "job", "%0", "working")
	other := r.tmux("new-window", "-d", "-n", "web", "-P", "-F", "#{pane_id}", "sleep 600")
	r.ok("agent-report", "--agent", "job", other, "idle")
	for _, line := range []string{
		"focus X", "name X a", "reply X", "send X hello", "send web,X hello", "interrupt X", "interrupt web X", "close X", "restore X",
		"wait X", "last X", "auto X", "transcript X", "mute X", "mute web,X on", "explain X",
	} {
		r.exits(5, "agent-state list", r.run("agent-state", strings.Fields(strings.Replace(line, "X", "nobody", 1))...))
	}
	omits(t, r.ok("agent-state", "list"), "muted")
	r.exits(1, "takes one agent", r.run("agent-state", "last", "web,%0"))

	field := func(path string, args ...string) string {
		return gjson.Get(r.run("agent-state", append(args, "--format", "json")...).stdout, path).String()
	}
	wantText(t, "the number", "2", func() string { return field(`agents.#(name=="web").number`, "list") })
	for _, c := range []struct{ line, path, want string }{
		{"wait 2", "agents.0.pane", other},
		{"interrupt #2", "agents.0.pane", other},
		{"transcript 2", "messages.0.who", "screen"},
		{"mute #2,%0 on", "panes.#.muted", "[true,true]"},
		{"quiet 1d", "quiet", "true"},
		{"restore", "agents", "[]"},
		{"config", "settings.auto.after", "10m"},
		{"config get history", "value", "true"},
		{"phone", "services", "[]"},
	} {
		if got := field(c.path, strings.Fields(c.line)...); got != c.want {
			t.Errorf("%s: %s is %q, want %q", c.line, c.path, got, c.want)
		}
	}
	mentions(t, field("facts.#.text", "explain", "2"), other)
	mentions(t, r.ok("agent-state", "list"), "working (muted)")

	r.tmux("new-window", "-d", "-n", "2", "sleep 600") // its agent may have ended, or be about to start
	r.exits(5, "no agent", r.run("agent-state", "wait", "2"))
	r.exits(0, "web", r.run("agent-state", "wait", "#2"))
}
