package test

import (
	"strings"
	"syscall"
	"testing"
)

func TestTheWindowTakesItsWorstPane(t *testing.T) {
	r := newRig(t)
	second := r.split("%0")
	r.report("--agent", "make", "%0", "working")
	r.report(second, "blocked", "Run make?")
	r.want("%0", "#{@agent_state} #{@agent_name} #{@win_agent_state}", "working make blocked")
	r.want(second, "#{@agent_msg}", "Run make?")

	r.tmux("kill-pane", "-t", second)
	r.want("%0", "#{@win_agent_state}", "working")

	r.report("", "gone")
	r.want("%0", "#{@agent_state}#{@agent_name}#{@agent_since}#{@agent_msg}#{@win_agent_state}", "")
}

func TestTheWindowFollowsPanesThatMove(t *testing.T) {
	r := newRig(t)
	other, third := r.window(), r.window()
	moved := r.split("%0")
	r.report(moved, "blocked")

	r.tmux("join-pane", "-d", "-s", moved, "-t", other)
	r.want("%0", "#{@win_agent_state}", "")
	r.want(other, "#{@win_agent_state}", "blocked")

	r.tmux("swap-pane", "-d", "-s", moved, "-t", third)
	r.want(other, "#{@win_agent_state}", "")
	r.want(moved, "#{@win_agent_state}", "blocked")

	r.tmux("respawn-pane", "-k", "-t", moved)
	r.want(moved, "#{@agent_state}#{@win_agent_state}", "")
}

func TestSinceMovesOnlyWithTheState(t *testing.T) {
	r := newRig(t)
	r.report("%0", "blocked", "one")
	r.tmux("set", "-p", "-t", "%0", "@agent_since", "1000")
	r.report("%0", "blocked", "two")
	r.want("%0", "#{@agent_since} #{@agent_msg}", "1000 two")
	r.report("%0", "working")
	r.want("%0", "#{e|>:#{@agent_since},1700000000} #{@agent_msg}", "1 ")
}

func TestAFinishIsMarkedUntilItIsSeen(t *testing.T) {
	r := newRig(t)
	r.attach("main")
	away, quiet := r.window(), r.window()
	for _, pane := range []string{"%0", away, quiet} {
		r.report(pane, "working")
	}
	r.report("%0", "idle")
	r.report(away, "idle")
	r.report("--quiet", quiet, "idle")
	if got := r.tmux("list-panes", "-a", "-F", "#{@agent_unseen}"); got != "\n1\n" {
		t.Fatalf("unseen marks: %q, want only the second pane's", got)
	}
	r.tmux("select-window", "-t", away)
	r.want(away, "#{@agent_state}:#{@agent_unseen}", "idle:")
}

func TestAVisitClearsAScriptsBlocked(t *testing.T) {
	r := newRig(t)
	r.attach("main")
	away := r.window()
	r.report(away, "blocked")
	r.report("%0", "blocked")
	r.keepsState("%0", "blocked")

	r.tmux("select-window", "-t", away)
	r.wantState(away, "idle")

	r.tmux("select-window", "-t", "%0")
	r.report(away, "idle")
	r.want(away, "#{@agent_state} #{@agent_unseen}", "idle 1")
	r.want(away, "#{m:The alert was sent*,#{@agent_alert}}", "1")
}

func TestAReportEndsWithItsProcess(t *testing.T) {
	r := newRig(t)
	job := r.standIn("job")
	job.do(`agent-report --pid $$ "" working`)
	r.wantState(job.pane, "working")

	job.signal(syscall.SIGSTOP)
	r.wantState(job.pane, "")
	job.signal(syscall.SIGCONT)
	r.wantState(job.pane, "working")

	job.signal(syscall.SIGKILL)
	r.want(job.pane, "#{@agent_state}#{@agent_unseen}", "")
	r.wantSounds(0)
}

func TestBadReportsGetOneLine(t *testing.T) {
	r := newRig(t)
	for want, args := range map[string][]string{
		`unknown state "busy"`: {"%0", "busy"},
		"%99":                  {"%99", "working"},
		"no such process":      {"--pid", "99999999", "%0", "working"},
		"usage":                {"%0"},
		"-loud":                {"--loud", "%0", "idle"},
	} {
		got := r.run("agent-report", args...)
		if got.code != 1 || strings.Count(got.stderr, "\n") != 1 || !strings.Contains(got.stderr, want) {
			t.Errorf("agent-report %q: %+v, want exit 1 and one line with %q", args, got, want)
		}
	}
	r.wantState("%0", "")
}

func TestAReportOutsideTmuxDoesNothing(t *testing.T) {
	r := bareRig(t)
	if got := r.run("agent-report", "", "working"); got != (result{}) {
		t.Fatalf("got %+v, want silence and exit 0", got)
	}
}

func TestAMessageStaysText(t *testing.T) {
	r := newRig(t)
	for sent, want := range map[string]string{
		"make;": "", ";": "", `a\;`: "", "-t": "", "~/x": "", `"q" 'q' \n \`: "", "{ a } %if 100%": "", "日本語 é 🙂": "",
		"#(touch " + r.root + "/ran) #{pane_id} #[fg=red] ##": "", "$HOME ${HOME} `id`": "",
		"two\nlines\tand\x1b]2;x\amore\xff": "two lines and ]2;x more\uFFFD",
		strings.Repeat("é", 30000):          strings.Repeat("é", 199) + "…",
	} {
		if want == "" {
			want = sent
		}
		r.report("%0", "working", sent)
		r.tmux("set", "-p", "-t", "%0", "@want", want+".")
		if r.format("%0", "#{==:#{@agent_msg}.,#{@want}}") != "1" {
			t.Errorf("sent %q, got %q", sent, r.format("%0", "#{@agent_msg}"))
		}
	}
	if r.run("test", "-e", r.root+"/ran").code == 0 {
		t.Error("a message was run as a command")
	}
}

func TestAScriptThatGaveItsPidStaysBlockedThroughAVisit(t *testing.T) {
	r := newRig(t)
	r.attach("main")
	job := r.standIn("job")
	job.do(`agent-report --pid $$ "" blocked "Deploy?"`)
	r.tmux("select-window", "-t", job.pane)
	r.keepsState(job.pane, "blocked")
	r.exits(3, "Deploy?", r.run("agent-state", "wait", job.pane))
	job.signal(syscall.SIGKILL)
	r.wantState(job.pane, "")
}
