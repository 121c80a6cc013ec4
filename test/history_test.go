package test

import (
	"os"
	"regexp"
	"strings"
	"testing"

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

func TestABrokenConfigChangesNothing(t *testing.T) {
	for name, broken := range map[string]string{"syntax": "history = false\n[alerts\n", "values": "history = 'false'\n[alerts]\nremind_after = ['2']\n"} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			r.configure("history = false\n[alerts]\nremind_after = ['2s']\n")
			r.report("%0", "blocked")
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
