package test

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

const historyFile = ".local/state/agent-state/history.jsonl"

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
	eventually(t, "states", `["working","blocked","working","unseen","idle"]`, func() string { return gjson.Get(r.read(historyFile), "..#.state").Raw })
	if info, err := os.Stat(r.path(historyFile)); err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("the history is not owner-only: %v %v", info, err)
	}

	r.report(killed, "working")
	r.report(killed, "blocked", "Deploy?")
	if got := r.ok("agent-state", "digest"); !regexp.MustCompile(`(?s)now: 1\..*lost.*blocked for.*asked: Deploy\?.*api · job.*asked and waited \w+: Run make\?.*finished`).MatchString(got) {
		t.Errorf("digest:\n%s", got)
	}
	r.stop()
	if got := r.ok("agent-state", "stats"); !regexp.MustCompile(`(?s)~/api +2 +\w+ +1 .*no known end.*1 wait`).MatchString(got) {
		t.Errorf("stats, with the server gone:\n%s", got)
	}
}

func TestHistoryCanBeTurnedOff(t *testing.T) {
	r := newRig(t)
	r.configure("history = false")
	r.report("%0", "blocked")
	if got := r.ok("agent-state", "stats"); r.read(historyFile) != "" || !strings.Contains(got, "history = false") {
		t.Errorf("history: %q, stats: %q", r.read(historyFile), got)
	}
}
