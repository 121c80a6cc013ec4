package test

import (
	"fmt"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/tidwall/gjson"
)

// drawBox is shell code that draws Claude Code's input box, with the cursor after the text.
func drawBox(mark, text string) string {
	return fmt.Sprintf(`printf '\033[?2004h\033[H\033[2J────────\n\n────────\033[2;1H%%s\302\240%%s' %s %s`, quote(mark), quote(text))
}

// typeable returns an idle Claude Code that shows an empty box.
func (r *rig) typeable() *standIn {
	r.t.Helper()
	agent := r.claude()
	agent.do("stty -icanon -echo -icrnl; " + drawBox("❯", ""))
	return agent
}

// takePrompt has the stand-in take one paste and one key, note them, and begin a turn.
func (s *standIn) takePrompt() {
	session := s.r.path(s.sessionFile())
	s.begin(strings.Join([]string{
		`bash -c 'read -r -d "~"; IFS= read -r -d "~" text; printf %s "${text%?[[]201}" | tr "\r" "\n"' >>` + s.dir + "/prompts",
		drawBox("❯", "[Pasted text #1]"), "dd bs=1 count=1 >>" + s.dir + "/prompts 2>/dev/null", drawBox("❯", ""),
		s.hookCall("UserPromptSubmit", nil), "sed 's/idle/busy/' " + session + " >" + session + ".new", "mv " + session + ".new " + session,
	}, "\n"))
}

func (s *standIn) prompts() string { return s.r.read(s.dir + "/prompts") }

func (s *standIn) endTurn(event, words string) {
	s.r.t.Helper()
	s.r.wantState(s.pane, "working")
	s.hook(event, fields{"last_assistant_message": words})
	s.status("idle", "")
}

// meanwhile runs agent-state beside the test, and returns a function that waits for its result.
func (r *rig) meanwhile(args ...string) func() result {
	done := make(chan result, 1)
	go func() { done <- r.run("agent-state", args...) }()
	return sync.OnceValue(func() result { return <-done })
}

func (r *rig) exits(code int, words string, got result) {
	r.t.Helper()
	if got.code != code || !strings.Contains(got.stdout+got.stderr, words) {
		r.t.Errorf("got %+v, want exit %d and %q", got, code, words)
	}
}

func TestSendPastesOnceAndTextStaysText(t *testing.T) {
	r := newRig(t)
	agent := r.typeable()
	r.tmux("set-buffer", "mine")
	agent.takePrompt()
	r.exits(0, "", r.runWith("\ufeff!rm #{pane_id};\r\n\x1b[201\x03 删除 \\\n", "agent-state", "send", agent.pane, "-"))
	if got, want := agent.prompts(), " !rm #{pane_id};\n[201 删除 \\ \r"; got != want {
		t.Errorf("the agent got %q, want %q", got, want)
	}
	r.want(agent.pane, "#{@agent_state}", "working")
	if got := r.tmux("list-buffers", "-F", "#{buffer_sample}"); got != "mine" {
		t.Errorf("the buffers are %q", got)
	}
}

func TestTwoSendersTakeTurnsAndEachWaitsForItsOwn(t *testing.T) {
	r := newRig(t)
	agent := r.typeable()
	agent.takePrompt()
	first := r.meanwhile("send", "--wait", agent.pane, "one")
	eventually(t, "the prompts", "one \r", agent.prompts)
	second := r.meanwhile("send", "--wait", "--format", "json", agent.pane, "two")
	r.exits(124, "nothing was typed", r.run("agent-state", "send", "--timeout", "300ms", agent.pane, "three"))
	agent.endTurn("Stop", "The first answer.")
	agent.takePrompt()
	r.exits(0, "The first answer.", first())
	eventually(t, "the prompts", "one \rtwo \r", agent.prompts)
	agent.endTurn("StopFailure", "No credit")
	r.exits(4, "No credit", second())
	if got := gjson.Get(second().stdout, "agents.0.[exit,outcome,turn]").Raw; got != `[4,"failed",2]` {
		t.Errorf("the JSON has %s", got)
	}
}

func TestSendTypesNothingWhenInDoubt(t *testing.T) {
	t.Parallel()
	refusals := map[string]struct {
		code    int
		prepare func(*rig, *standIn)
	}{
		"a draft":    {1, func(_ *rig, s *standIn) { s.do(drawBox("❯", "half a thought")) }},
		"shell mode": {1, func(_ *rig, s *standIn) { s.do(drawBox("!", "")) }},
		"input box":  {1, func(_ *rig, s *standIn) { s.show("Something else") }},
		"copy mode":  {1, func(r *rig, s *standIn) { r.tmux("copy-mode", "-t", s.pane) }},
		"synchronize-panes": {1, func(r *rig, s *standIn) {
			r.split(s.pane)
			r.tmux("set", "-w", "-t", s.pane, "synchronize-panes", "on")
		}},
		"a dialog": {3, func(r *rig, s *standIn) { s.ask("make"); r.wantState(s.pane, "blocked") }},
	}
	for reason, refusal := range refusals {
		t.Run(reason, func(t *testing.T) {
			r := newRig(t)
			agent := r.typeable()
			refusal.prepare(r, agent)
			r.exits(refusal.code, reason, r.run("agent-state", "send", agent.pane, "1"))
			r.tmux("copy-mode", "-q", "-t", agent.pane)
			agent.wantTyped("")
			if buffers := r.tmux("list-buffers"); buffers != "" {
				t.Errorf("a buffer is left: %s", buffers)
			}
		})
	}
}

func TestSendRefusesWhatCannotBeSent(t *testing.T) {
	r := newRig(t)
	agent := r.typeable()
	r.report("%0", "idle")
	r.exits(1, "over 1 MiB", r.runWith(strings.Repeat("x", 1<<20+1), "agent-state", "send", agent.pane, "-"))
	r.exits(1, "empty", r.run("agent-state", "send", agent.pane, " \n"))
	r.exits(1, "input box", r.run("agent-state", "send", "%0", "ls"))
	r.exits(5, "nobody", r.run("agent-state", "send", agent.pane+",nobody", "hello"))
	agent.wantTyped("")
}

func TestWaitTellsHowAScriptsTurnEnded(t *testing.T) {
	r := newRig(t)
	one, other := r.window(), r.window()
	r.report(other, "working")
	for _, end := range []struct {
		code   int
		words  string
		report []string
	}{
		{0, "done", []string{one, "idle"}},
		{3, "Deploy?", []string{one, "blocked", "Deploy?"}},
		{4, "failed: no", []string{"--outcome", "failed", one, "idle", "no"}},
		{5, "", []string{one, "gone"}},
	} {
		r.report(one, "working")
		r.exits(124, "time is up", r.run("agent-state", "wait", "--timeout", "200ms", one))
		waiting := r.meanwhile("wait", "--any", other, one)
		r.report(end.report...)
		r.exits(end.code, end.words, waiting())
		r.exits(end.code, end.words, r.run("agent-state", "wait", one))
	}
}

func TestInterruptStopsATurnAndLeavesAnIdleAgentAloneAndWaitSeesACrash(t *testing.T) {
	r := newRig(t)
	agent := r.typeable()
	r.exits(0, "is idle", r.run("agent-state", "interrupt", agent.pane))
	agent.prompt()
	stopping := r.meanwhile("interrupt", agent.pane)
	agent.do("dd bs=1 count=1 >>" + agent.dir + "/keys 2>/dev/null")
	agent.status("idle", "")
	r.exits(0, "", stopping())
	r.exits(4, "interrupted", r.run("agent-state", "wait", agent.pane))
	agent.wantTyped("\x1b")

	agent.prompt()
	waiting := r.meanwhile("wait", agent.pane)
	agent.signal(syscall.SIGKILL)
	r.exits(5, "crashed", waiting())
}

func TestInterruptRecordsTheOutcomeHoweverTheAgentShowsIt(t *testing.T) {
	r := newRig(t)
	agent := r.typeable()
	for _, event := range []string{"Stop", "StopFailure"} {
		agent.prompt()
		stopping := r.meanwhile("interrupt", agent.pane)
		agent.do("dd bs=1 count=1 >/dev/null 2>&1")
		agent.endTurn(event, "Retry cancelled")
		r.exits(0, "", stopping())
		agent.hook(event, nil)
		r.exits(4, "interrupted", r.run("agent-state", "wait", agent.pane))
	}
	r.wantSounds(0)
	agent.prompt()
	agent.endTurn("Stop", "Done.")
	r.want(agent.pane, "#{@agent_outcome}", "done")
}

func TestTextThatIsNotUTF8IsRefusedByName(t *testing.T) {
	r := newRig(t)
	agent := r.typeable()
	for text, want := range map[string]string{
		"one\ncaf\xe9":       "line 2 of the text is not UTF-8",
		"\xa7\x41\xa6\x6e":   "not UTF-8", // Big5
		"\xff\xfeh\x00i\x00": "UTF-16, not UTF-8",
		"\x00h\x00i\x00\n":   "UTF-16, not UTF-8",
		"\x34\x04\x30\x04":   "UTF-16, not UTF-8", // Russian
	} {
		r.exits(1, want, r.runWith(text, "agent-state", "send", agent.pane, "-"))
	}

	board := r.board()
	board.keys("p")
	for _, paste := range [][2]string{{"caf\xe9 noir", "not UTF-8"}, {"thé vert", "thé vert"}} {
		board.outer.tmux("load-buffer", r.write("paste", paste[0]))
		board.outer.tmux("paste-buffer", "-p", "-t", "%0")
		board.wantScreen(paste[1])
	}
}
