package test

import (
	"fmt"
	"os"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/tidwall/gjson"
)

const historyFile = ".local/state/agent-state/history.jsonl"

// wantHistory polls until the history holds these states, and no other in between.
func (r *rig) wantHistory(states string) {
	r.t.Helper()
	eventually(r.t, "history", `["`+strings.ReplaceAll(states, " ", `","`)+`"]`, func() string { return gjson.Get(r.read(historyFile), "..#.state").Raw })
}

func TestHistoryFeedsStatsAndDigest(t *testing.T) {
	r := newRig(t)
	r.write("api/.git/HEAD", "")
	r.write("api/src/main.go", "")
	pane, killed := r.window("-n", "api", "-c", r.path("api/src")), r.window("-n", "lost", "-c", r.path("api"))
	r.want(pane, "#{b:pane_current_path}", "src")
	for _, state := range []string{"working", "working", "blocked", "working", "idle"} {
		r.report("--agent", "job", pane, state, map[string]string{"blocked": "Run make?"}[state])
	}
	r.attach("main")
	r.ok("agent-state", "focus", pane)
	r.wantHistory("working blocked working unseen idle")
	if info, err := os.Stat(r.path(historyFile)); err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("the history is not owner-only: %v %v", info, err)
	}

	r.report(killed, "working")
	r.report(killed, "blocked", "Deploy?")
	if got := r.ok("agent-state", "digest"); !regexp.MustCompile(`(?s)now: 1\..*WAITING.*lost in %2: dialog: Deploy\?.*blocked for.*api · job.*dialog, waited \w+: Run make\?.*finished`).MatchString(got) {
		t.Errorf("digest:\n%s", got)
	}
	r.stop()
	if got := r.ok("agent-state", "stats"); !regexp.MustCompile(`(?s)~/api +2 +\w+ +1 .*no known end.*1 wait`).MatchString(got) {
		t.Errorf("stats, with the server gone:\n%s", got)
	}
}

func wantJSON(t *testing.T, text, path, want string) {
	t.Helper()
	if got := gjson.Get(text, path).Raw; got != want {
		t.Errorf("%s is %s, want %s, in\n%s", path, got, want, text)
	}
}

func TestTheDigestTellsWhoWaitsFirstAndOutlivesTheServer(t *testing.T) {
	r := newRig(t)
	r.attach("main")
	asks, fails, killed := r.window("-n", "asks"), r.window("-n", "fails"), r.claude()
	r.report(asks, "blocked", "Deploy?")
	r.report("--outcome", "failed", fails, "idle", "No key")
	r.report("--outcome", "limited", fails, "idle", "No credit")
	killed.prompt()
	r.want(killed.pane, "#{@agent_state}", "working")
	killed.signal(syscall.SIGKILL)
	eventually(t, "outcomes", `["failed","limited","crashed"]`, func() string { return gjson.Get(r.read(historyFile), "..#.outcome").Raw })
	const order = `(?s)WAITING\n[^\n]*Deploy\?\n\nFAILED\n.*limited: No credit\n.*crashed: It ended.*\n\nAGENTS\n.*failed, waited \w+: No key`
	if got := r.ok("agent-state", "digest"); !regexp.MustCompile(order).MatchString(got) {
		t.Errorf("digest:\n%s", got)
	}

	r.stop()
	wantJSON(t, r.ok("agent-state", "digest", "--format", "json"), "[version,agents.#.failure.kind,agents.#.waiting]", `[1,["limited","crashed"],[false,false,false]]`)
	r.start(sourceLine())
	r.report(r.window("-n", "new"), "blocked", "Again?")
	wantJSON(t, r.ok("agent-state", "digest", "--format", "json"), "agents.#.[pane,events.0.message]",
		`[["","No key"],["","It ended in the middle of a turn."],["`+asks+`","Again?"],["","Deploy?"]]`)
}

func TestTheHistoryKeepsTheTaskAndTheStartOfTheAnswer(t *testing.T) {
	r := newRig(t)
	long := strings.Repeat("x", 5000)
	for _, claim := range []string{`"State":2`, `"State":1,"Outcome":"limited","ResetsAt":2000000000,"Answer":"\u001b` + long + `"`} { // working, then idle
		r.ok("env", `AGENT_STATE_HANDOVER={"Version":2,"Pane":"%0","Agent":"job","Conversation":{"ID":"s1","Prompt":"Mend it"},`+claim+`}`, "agent-report")
	}
	r.wantHistory("working unseen")
	wantJSON(t, r.read(historyFile), "..1.[outcome,resets_at,task,session_id,answer]", `["limited",2000000000,"Mend it","s1","`+long[:199]+`…"]`)
	mentions(t, r.ok("agent-state", "digest"), "task: Mend it", "limited until ")
}

func TestStatsCountsARepositorysWorktreesTogether(t *testing.T) {
	r := newRig(t)
	r.write("api/.git/modules/lib/HEAD", "")
	r.write("api/lib/.git", "gitdir: ../.git/modules/lib\n")
	for _, tree := range []string{"old", "removed"} {
		r.write("api/.git/worktrees/"+tree+"/commondir", "../..\n")
		r.write(tree+"/.git", "gitdir: "+r.path("api/.git/worktrees/"+tree)+"\n")
	}
	r.write(historyFile, fmt.Sprintf(`{"v":1,"at":%d,"state":"blocked","was":"gone","server":1,"pane":"%%1","directory":%q}`+"\n", time.Now().UnixMilli(), r.path("old")))
	for _, dir := range []string{"api", "removed", "api/lib"} {
		pane := r.window("-c", r.path(dir))
		r.want(pane, "#{pane_current_path}", r.path(dir))
		r.report(pane, "blocked")
	}
	r.stop()
	must(t, os.RemoveAll(r.path("removed")))
	wantJSON(t, r.ok("agent-state", "stats", "--format", "json"), "projects.#.[project,dialogs]", fmt.Sprintf("[[%q,3],[%q,1]]", r.path("api"), r.path("api/lib")))
}

func TestTheLastReleaseAndThisOneReadEachOthersHistory(t *testing.T) {
	r := bareRig(t)
	release := builtRelease(t)
	r.start("set -g status off")
	for _, state := range []string{"working", "blocked", "working", "idle"} {
		r.ok(release+"/bin/agent-report", "%0", state)
	}
	r.wantHistory("working blocked working unseen")
	r.stop()
	r.start(sourceLine())
	for _, outcome := range []string{"failed", "limited"} {
		r.report("--outcome", outcome, "%0", "idle", "No key")
	}
	r.report("%0", "blocked")
	r.wantHistory("working blocked working unseen unseen unseen blocked")
	r.stop()

	wantJSON(t, r.ok("agent-state", "digest", "--format", "json"), "agents.#.events.#.kind", `[["failed","limited","dialog"],["dialog","done"]]`)
	old := r.ok(release+"/bin/agent-state", "stats")
	mentions(t, old, "waited for you 5 times")
	if got := r.ok("agent-state", "stats"); got != old {
		t.Errorf("stats:\n%s\nthe release's:\n%s", got, old)
	}
	mentions(t, r.ok(release+"/bin/agent-state", "digest"), "2 agents, 3 turns ended, 2 dialogs")
	mentions(t, r.ok("agent-state", "digest"), "2 agents, 3 turns ended, 2 dialogs")
}

func TestHistoryCanBeTurnedOff(t *testing.T) {
	r := newRig(t)
	r.configure("history = false")
	r.report("--outcome", "failed", "%0", "idle", "No key")
	r.report("%0", "blocked")
	wantJSON(t, r.ok("agent-state", "digest", "--format", "json"), "[recording,agents]", "[false,[]]")
	if got := r.ok("agent-state", "stats"); r.read(historyFile) != "" || !strings.Contains(got, "history = false") {
		t.Errorf("history: %q, stats: %q", r.read(historyFile), got)
	}
}

func TestABrokenConfigChangesNothing(t *testing.T) {
	t.Parallel()
	for name, broken := range map[string]string{"syntax": "history = false\n[alerts\n", "values": "history = 'false'\n[alerts]\nremind_after = ['2']\n"} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			r.configure("history = false\n[alerts]\nremind_after = ['2s']\n")
			r.report("%0", "blocked")
			r.awaitSounds(1) // the heartbeat has read the good file
			r.configure(broken)
			r.awaitSounds(2)
			r.report("%0", "working")
			r.wantFile(historyFile, "")
		})
	}
}

func TestAConfigThatWasNeverGoodRecordsAndSendsNothing(t *testing.T) {
	r := newRig(t)
	r.configure("alerts.command = ['sh', '-c', 'cat >~/sent']\nhistory = false\noops\n")
	r.report("%0", "blocked")
	r.wantAlertNote("%0", "sent at")
	r.wantFile(historyFile, "")
	r.wantFile("sent", "")
}

func TestAClockThatIsSetBackDoublesNoAgentAndNoWait(t *testing.T) {
	r := newRig(t)
	ahead := time.Now().Add(time.Hour).UnixMilli()
	const line = `{"v":1,"at":%d,"state":%q,"was":%q,"since":%d,"server":%d,"pane":%q,"agent":"job","session_id":%q}` + "\n"
	pane := r.window()
	resumed := r.window()
	r.report("--agent", "job", pane, "blocked", "First?")
	r.report("--agent", "job", pane, "working")
	r.report("--agent", "job", pane, "blocked", "Second?")
	r.ok("env", `AGENT_STATE_HANDOVER={"Version":2,"Pane":"%2","Agent":"job","Conversation":{"ID":"s1"},"State":2}`, "agent-report")
	r.wantHistory("blocked working blocked working")

	// The first dialog, and an earlier run of the conversation s1, came while the clock was an hour ahead.
	first := gjson.Get(r.read(historyFile), "..0.at").Raw
	shifted := strings.Replace(r.read(historyFile), `"at":`+first, fmt.Sprint(`"at":`, ahead), 1)
	shifted = strings.Replace(shifted, `"since":`+first, fmt.Sprint(`"since":`, ahead), 1)
	earlier := fmt.Sprintf(line, ahead-2000, "working", "gone", 0, r.serverPID, "%9", "s1") +
		fmt.Sprintf(line, ahead-1000, "gone", "working", ahead-2000, r.serverPID, "%9", "s1")
	r.write(historyFile, earlier+shifted)

	digest := r.ok("agent-state", "digest", "--format", "json")
	wantJSON(t, digest, "agents.#.[pane,state,dialogs]", fmt.Sprintf(`[[%q,"blocked",2],[%q,"working",0]]`, pane, resumed))
	wantJSON(t, digest, "agents.0.events.#.waited_seconds", "[null,null]")
	wantJSON(t, r.ok("agent-state", "stats", "--format", "json"), "[waits_without_end,projects.#.dialogs]", "[0,[2]]")
}

func TestTheDigestTellsWhoWaitsThoughTheHistoryLostIt(t *testing.T) {
	r := newRig(t)
	asks := r.window()
	fails := r.window()
	r.report(asks, "working")
	r.wantHistory("working")
	before := r.read(historyFile)
	r.report(asks, "blocked", "Deploy?")
	r.report("--outcome", "failed", fails, "idle", "No key")
	r.wantHistory("working blocked unseen")
	for _, left := range []string{before, ""} {
		r.write(historyFile, left)
		digest := r.ok("agent-state", "digest", "--format", "json")
		wantJSON(t, digest, "agents.#.[pane,waiting,failure.message]", `[["%2",true,"No key"],["%1",true]]`)
		mentions(t, r.ok("agent-state", "stats"), "waited for you 2 times")
	}
}
