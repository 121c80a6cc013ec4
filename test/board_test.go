package test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"
	"github.com/tidwall/gjson"
)

// wantScreen polls until what the client shows matches a pattern.
func (v viewer) wantScreen(pattern string) {
	v.outer.t.Helper()
	eventually(v.outer.t, pattern, "", func() string {
		if screen := v.screen(); !regexp.MustCompile(pattern).MatchString(screen) {
			return screen + "\n"
		}
		return ""
	})
}

func TestTheBoardInAPopup(t *testing.T) {
	r := newRig(t)
	v := r.view("main")
	v.keys("C-b", "A")
	v.wantScreen(`No agents.*\n.*Start one`)

	docs := r.waiter("other", "docs", "working", 2)
	r.tmux("send-keys", "-t", docs, "echo pre$((1+1))view", "Enter")
	v.wantScreen(`(?s)› ● docs +working +2m.*pre2view`)
	api := r.waiter("other", "api", "blocked", 4, "Run make?")
	v.wantScreen(`  ● api +blocked +4m .*Run make\?.*\n.*› ● docs`)

	v.keys("k", "m")
	r.want(api, "#{@agent_muted}", "1")
	v.keys("n", "#{x};q", "BSpace", "Enter")
	v.wantScreen(`› ● #\{x\}; muted`)
	v.keys("m")
	r.want(api, "#{@agent_muted}#{@agent_label}", "#{x};")

	v.keys("/", "zzz")
	v.wantScreen(`No agent matches`)
	v.keys("C-u", "DOC", "Enter")
	v.wantScreen(`(?s)1 of 1 /DOC.*› ● docs.*enter jump`)
	v.keys("Enter")
	eventually(t, "where the client is", "other "+docs, func() string { return r.tmux("list-clients", "-F", "#{session_name} #{pane_id}") })
	eventually(t, "popup open", false, func() bool { return strings.Contains(v.screen(), "enter jump") })
}

func TestQuittingTheBoardLosesNoChange(t *testing.T) {
	r := newRig(t)
	api, v := r.waiter("main", "api", "blocked", 1), r.view("main")
	v.keys("C-b", "A")
	v.wantScreen(`› ● api`)
	v.keys("m", "n", "shop", "Enter", "q")
	r.want(api, "#{@agent_muted} #{@agent_label}", "1 shop")
}

func TestTheBoardAnswersOnlyTheDialogThatItShowed(t *testing.T) {
	r := newRig(t)
	agent := r.asking()
	v := r.view("main")
	v.keys("C-b", "A")
	v.wantScreen(`r reply`)
	v.keys("r")
	v.wantScreen(`(?s)make test.*2\. Yes, and switch to auto mode.*1-3 answer`)
	agent.show(claudeDialog("rm -r build"))
	v.keys("1")
	v.wantScreen(`no answer was sent: the dialog has changed`)

	v.keys("r")
	v.wantScreen(`(?s)rm -r build.*1-3 answer`)
	agent.onKey(1, "Interrupted")
	v.keys("3")
	v.wantScreen(`Answered .*: No`)
	agent.wantTyped("3")
}

func TestTheBoardHoldsAt80By24WithWideText(t *testing.T) {
	r := newRig(t)
	agent := r.claude()
	r.write(".claude/projects/p/"+gjson.Get(r.read(agent.sessionFile()), "sessionId").Str+".jsonl", claudeAnswer)
	agent.hook("Stop", fields{"context_window": fields{"context_window_size": 116250}}) // 80%
	r.waiter("main", strings.Repeat("日本語", 9), "blocked", 4, strings.Repeat("実行しますか", 20))
	r.waiter("main", "api", "blocked", 3, "Run make?")

	for _, env := range []string{"NO_COLOR=", "NO_COLOR=1"} {
		terminal := r.blankViewer(80, 24)
		terminal.outer.tmux("respawn-pane", "-k", "-t", "%0", "env", env, "TMUX=", "TMUX_TMPDIR="+r.root, "agent-state", "board")
		terminal.wantScreen(`(?s)実行.*….*93k/116k.*q quit$`)
		lines := strings.Split(terminal.screen(), "\n")
		column := func(line, word string) int { return ansi.StringWidth(line[:max(0, strings.Index(line, word))]) }
		if state := column(lines[1], "STATE"); len(lines) != 24 || column(lines[2], "blocked") != state || column(lines[3], "blocked") != state {
			t.Errorf("the columns are out of line:\n%s", terminal.screen())
		}
		if red := strings.Contains(terminal.screen("-e"), "[31m93k"); red != (env == "NO_COLOR=") {
			t.Errorf("with %s a full context is red: %v", env, red)
		}
		for _, size := range []string{"1", "7"} {
			terminal.outer.tmux("resize-window", "-t", "%0", "-x", size, "-y", size)
		}
		terminal.outer.tmux("resize-window", "-t", "%0", "-x", "140", "-y", "24")
		terminal.wantScreen(`claude-test`)
	}
}
