package test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

// in returns the pane of a working agent in a window of its own, in a folder below HOME.
func (r *rig) in(folder, agent string, window ...string) string {
	r.t.Helper()
	r.write(folder+"/file", "")
	pane := r.window(append([]string{"-c", r.path(folder)}, window...)...)
	r.want(pane, "#{pane_current_path}", r.path(folder))
	r.report("--agent", agent, pane, "working")
	return pane
}

// wantTarget checks which pane a target means.
func (r *rig) wantTarget(target, pane string) {
	r.t.Helper()
	if got := r.ok("agent-state", "explain", target); !strings.Contains(got, pane+" in ") {
		r.t.Errorf("%q does not mean %s:\n%s", target, pane, got)
	}
}

func TestNamesTellAgentsApartAndAreTargets(t *testing.T) {
	t.Parallel()
	for _, rename := range []string{"on", "off"} {
		t.Run("automatic-rename "+rename, func(t *testing.T) {
			r := newRig(t)
			r.tmux("set", "-g", "automatic-rename", rename)
			r.write("a/shop/.git/HEAD", "ref: refs/heads/main\n")
			r.write("a/shop/.git/worktrees/fix/HEAD", "ref: refs/heads/fix/login\n")
			r.write("b/shop/.git", "gitdir: ../../a/shop/.git/worktrees/fix\n")
			r.write("web/.git/HEAD", "ref: refs/heads/main\n")
			labelled := r.in("web", "job", "-n", "old")
			r.tmux("set", "-p", "-t", labelled, "@agent_label", "mine")
			for name, pane := range map[string]string{
				"mine": labelled, "web": r.in("web/src", "job"),
				"shop": r.in("a/shop", "job"), "shop@fix/login": r.in("b/shop", "job"),
				"docs": r.in("docs", "job"), "docs:make": r.in("docs", "make"),
				"twin": r.in("twin", "job"), "twin%8": r.in("twin", "job"),
				"api": r.in("docs", "job", "-n", "api"), "api%10": r.in("api", "job"),
				"make%11": r.in("make", "job"),
			} {
				if got := r.listed(`agents.#(pane=="` + pane + `").name`); got != `"`+name+`"` {
					t.Errorf("%s is called %s, want %s", pane, got, name)
				}
				r.wantTarget(name, pane)
			}
			r.wantTarget("old", labelled)
			r.wantTarget("make", "%6")
		})
	}
}

func TestTheSummaryAlertsAndTheHistoryUseTheListsName(t *testing.T) {
	r := newRig(t)
	r.configure("alerts.command = ['sh', '-c', 'cat >~/alert']")
	r.write("a/shop/.git/HEAD", "ref: refs/heads/main\n")
	r.write("b/shop/.git/HEAD", "ref: refs/heads/fix\n")
	other, pane := r.in("a/shop", "job"), r.in("b/shop", "job")
	r.want(pane, "#{@agent_alias}", "shop@fix")
	r.report(pane, "blocked")
	r.want(pane, "#{@agent_sum_name}", "shop@fix")
	eventually(t, "the alert", fmt.Sprintf(`["job in 2:shop@fix needs you","shop@fix",%q,"fix"]`, r.path("b/shop")), func() string {
		return gjson.Get(r.read("alert"), "[title,agents.0.name,agents.0.directory,agents.0.branch]").Raw
	})
	wantText(t, "the history", `"name":"shop@fix"`, func() string { return r.read(".local/state/agent-state/history.jsonl") })
	r.report(other, "gone")
	r.want(other, "#{@agent_held_name}", "")
	r.want(pane, "#{@agent_sum_name}", "shop@fix")
}

func TestLongNamesStillDifferOnANarrowBoard(t *testing.T) {
	r := newRig(t)
	for _, middle := range []string{"one", "two"} {
		r.in("a-very-long-start-"+middle+"-and-a-very-long-end", "job")
	}
	r.terminal(80, 24, "agent-state board").wantScreen(`a-very-long-\S*%1 +working.*\n.*a-very-long-\S*%2 +working`)
}
