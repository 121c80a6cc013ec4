package test

import (
	"strings"
	"syscall"
	"testing"

	"github.com/tidwall/gjson"
)

func TestWatchPrintsEachChangeOnce(t *testing.T) {
	r := newRig(t)
	pane := r.window()
	report := func(args ...string) { r.report(append([]string{"--agent", "job", pane}, args...)...) }
	report("working")
	r.ok("sh", "-c", "agent-state watch | head -n 1") // it ends with no further change
	watch := r.command(t.Context(), "sh", "-c", "exec agent-state watch >~/lines 2>~/said")
	must(t, watch.Start())
	seen := func(query, want string) {
		t.Helper()
		eventually(t, query, want, func() string { return gjson.Get(r.read("lines"), "..#."+query).Raw })
	}
	seen("before", "[null]")
	report("working")
	report("blocked", "Run make?")
	report("working")
	seen("state", `["working","blocked","working"]`)

	for _, heartbeat := range r.ours("agent-heartbeat") {
		must(t, syscall.Kill(heartbeat.PID, syscall.SIGKILL))
	}
	report("idle")
	seen("state", `["working","blocked","working","idle"]`)
	r.ok("agent-state", "name", pane, "reviewer")
	wantText(t, "the lines", `"name":"reviewer"`, func() string { return r.read("lines") })
	r.tmux("kill-pane", "-t", pane)
	seen("state", `["working","blocked","working","idle","idle","gone"]`)
	seen("before.state", `["working","blocked","working","idle","idle"]`)

	r.tmux("kill-server")
	eventually(t, "the message", "agent-state: the tmux server has ended\n", func() string { return r.read("said") })
	if watch.Wait() == nil {
		t.Error("watch exited with 0")
	}
}

func TestANameIsATargetUntilItIsRemoved(t *testing.T) {
	r := newRig(t)
	const name = "#{pid}; <b>"
	pane := r.in("docs", "job")
	r.ok("agent-state", "name", pane, name)
	if got := r.listed("agents.0.name"); !strings.Contains(got, name) {
		t.Errorf("the name is %s", got)
	}
	r.ok("agent-state", "name", name)
	r.want(pane, "#{@agent_label}", "")
}

func TestWaybar(t *testing.T) {
	r := newRig(t)
	const empty = `{"text":"","tooltip":"","class":""}`
	want := func(want string) {
		t.Helper()
		eventually(t, "waybar's JSON", want, func() string { return r.ok("agent-state", "list", "--format", "waybar") })
	}
	want(empty)
	r.waiter("main", "<api>", "blocked", 1, "a && b")
	want(`{"text":"1 blocked; &lt;api&gt; 1m","tooltip":"&lt;api&gt; blocked 1m: a &amp;&amp; b","class":"blocked"}`)
	r.tmux("kill-server")
	want(empty)
}
