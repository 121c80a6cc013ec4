package test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

// listed returns the result of a gjson query on list's JSON.
func (r *rig) listed(query string) string {
	r.t.Helper()
	return gjson.Get(r.ok("agent-state", "list", "--format", "json"), query).Raw
}

func TestListHasEachAgentOnceAndTheLongestWaitFirst(t *testing.T) {
	r := newRig(t)
	if got := r.listed("@this"); got != `{"counts":{"blocked":0,"idle":0,"unseen":0,"working":0},"agents":[]}` {
		t.Errorf("with no agents: %s", got)
	}
	r.waiter("main", "rests", "idle", 50)
	r.waiter("main", "works", "working", 40)
	r.waiter("other", "done", "unseen", 30)
	r.waiter("main", "recent", "blocked", 1)
	r.waiter("other", "oldest", "blocked", 4, "Run make?")
	r.tmux("new-session", "-d", "-t", "other", "-s", "twin")

	for query, want := range map[string]string{
		"agents.#.name": `["oldest","recent","done","works","rests"]`,
		"counts":        `{"blocked":2,"idle":1,"unseen":1,"working":1}`,
		"agents.2.[state,unseen,session,window_index,directory]": `["idle",true,"other",0,"` + r.home + `"]`,
	} {
		if got := r.listed(query); got != want {
			t.Errorf("%s: got %s, want %s", query, got, want)
		}
	}
	if got := r.ok("agent-state", "list", "--format", "oneline"); got != "2 blocked, 1 unseen, 1 working, 1 idle; oldest 4m" {
		t.Errorf("oneline: %q", got)
	}
	if got := r.ok("agent-state", "list"); !regexp.MustCompile(`^PANE .*\n%5 +blocked +4m +job +oldest +other:1 +~ +Run make\?\n`).MatchString(got) {
		t.Errorf("table:\n%s", got)
	}
}

const claudeAnswer = `{"type":"assistant","message":{"model":"claude-test","usage":{"input_tokens":3000,"cache_read_input_tokens":90000}}}` + "\n"

func TestListReadsBranchModelAndContext(t *testing.T) {
	r := newRig(t)
	r.write("repo/.git/worktrees/fix/HEAD", "ref: refs/heads/fix/login\n")
	r.write("fix/.git", "gitdir: ../repo/.git/worktrees/fix\n")
	r.write("fix/src/main.go", "")
	agent := r.claude()
	agent.do("cd " + r.path("fix/src"))
	r.write(".claude/projects/fix/"+gjson.Get(r.read(agent.sessionFile()), "sessionId").Str+".jsonl", claudeAnswer+`{"type":"assistant","message":{"usage":{"input_tokens":1`)
	if got := r.listed("agents.0.[branch,model,context_used]"); got != `["fix/login","claude-test",93000]` {
		t.Errorf("before any hook named the transcript: %s", got)
	}
	agent.hook("Stop", fields{"context_window": fields{"context_window_size": 1000000}})
	if got := r.ok("agent-state", "list"); !strings.Contains(got, "claude-test  93k/1M") {
		t.Errorf("table:\n%s", got)
	}
}

func TestListSaysWhatIsWrong(t *testing.T) {
	r := bareRig(t)
	for want, args := range map[string][]string{"start tmux": {"list"}, "oneline, json or waybar": {"list", "--format", "xml"}, "needs a terminal": {"board"}, "like 90m": {"stats", "--since", "-1d"}} {
		if got := r.run("agent-state", args...); got.code != 1 || !strings.Contains(got.stderr, want) {
			t.Errorf("%q: %+v, want exit 1 and %q", args, got, want)
		}
	}
}

func TestTheSummaryCountsTheWholeServer(t *testing.T) {
	r := bareRig(t)
	r.start(sourceLine(), "set -g status-style bg=black", "set -g status-right '[#{E:@agent_summary}]'", "set -g status-right-length 60", "set -g status-interval 1")
	v := r.view("main")
	wantSummary := func(want string) {
		t.Helper()
		eventually(t, "summary", "["+want+"]", func() string { return regexp.MustCompile(`\[[^m].*$`).FindString(v.bar()) })
	}
	wantSummary("")
	api := r.waiter("other", "api", "blocked", 4)
	r.tmux("new-session", "-d", "-t", "other", "-s", "twin")
	panes := []string{api, r.waiter("other", "b", "blocked", 0), r.waiter("other", "c", "working", 0), r.waiter("other", "d", "unseen", 130)}
	r.report(r.window("-t", "other:"), "idle")
	wantSummary("●2 ●1 ✓1 api 4m")

	r.tmux("rename-window", "-t", api, "#[fg=red]a,}%H##{x}")
	wantSummary("●2 ●1 ✓1 #[fg=red]a,}%H#{x} 4m")
	r.tmux("kill-pane", "-t", api)
	wantSummary("●1 ●1 ✓1 b <1m")
	r.report(panes[1], "gone")
	r.tmux("set", "-g", "@agent_quiet", "1")
	wantSummary("●1 ✓1 d 2h quiet")
	r.tmux("kill-pane", "-t", panes[2], ";", "kill-pane", "-t", panes[3])
	wantSummary("quiet")
}
