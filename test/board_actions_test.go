package test

import (
	"fmt"
	"strings"
	"testing"
)

// board runs the board on an 80×24 terminal of its own, outside tmux.
func (r *rig) board() viewer {
	r.t.Helper()
	terminal := r.blankViewer(80, 24, "set -g remain-on-exit on")
	terminal.outer.tmux("respawn-pane", "-k", "-t", "%0", "env", "TMUX=", "TMUX_TMPDIR="+r.root, "agent-state", "board")
	terminal.wantScreen(`q quit`)
	return terminal
}

// mouse presses a button on a line of the screen: 0 is the left one, and 64 and 65 are the wheel's up and down.
func (v viewer) mouse(button, line int) { v.keys("-l", fmt.Sprintf("\x1b[<%d;10;%dM", button, line)) }

func TestAHiddenAgentIsSkippedUntilItChanges(t *testing.T) {
	r := newRig(t)
	api, docs := r.waiter("main", "api", "blocked", 4), r.waiter("main", "docs", "blocked", 2)
	v := r.board()
	v.keys("h", "q")
	v.outer.want("%0", "#{pane_dead}", "1")

	v = r.board()
	v.wantScreen(`1 hidden.*\n.*\n› ● docs.*\n──`)
	v.keys("H")
	v.wantScreen(`api hidden`)
	v.keys("H")
	c := r.attach("main")
	c.press("\x02a")
	c.wantAt("main", docs)

	r.ok("env", `AGENT_STATE_HANDOVER={"Version":2,"Pane":"`+api+`","Agent":"job","Reporter":"agent","At":9000000000000000,"State":2}`, "agent-report")
	v.wantScreen(`1 working\n(?s:.*)● api +working`)
}

func TestTheBoardMarksSeenAndDismisses(t *testing.T) {
	r := newRig(t)
	api, v := r.waiter("main", "api", "idle", 1), r.board()
	v.keys("u")
	r.want(api, "#{@agent_unseen}#{@agent_sum_unseen}", "11")
	v.keys("d")
	v.wantScreen(`no failure to dismiss`)

	docs := r.window("-n", "docs")
	r.report(docs, "working")
	r.report("--outcome", "failed", docs, "idle", "No disk")
	eventually(t, "alerts", 1, func() int { return len(r.sounds()) })
	r.want(api, "#{@agent_alert}", "")
	v.keys("u")
	r.want(api, "#{@agent_unseen}", "")

	v.wantScreen(`✗ docs`)
	v.keys("g", "d")
	r.want(docs, "#{@agent_failed}#{@agent_unseen}#{@agent_outcome}", "failed")
}

func TestTheBoardScrollsAndTakesTheMouse(t *testing.T) {
	r := newRig(t)
	r.waiter("main", "api", "blocked", 4)
	docs := r.waiter("main", "docs", "working", 2)
	r.tmux("send-keys", "-t", docs, "seq -f line%g 100", "Enter")
	v := r.board()
	v.mouse(0, 4)
	v.wantScreen(`(?s)› ● docs.*line100\n`)
	v.mouse(64, 15)
	v.wantScreen(`(?s)↑ 3 .*line98\n  enter`)
	v.keys(strings.Fields(strings.Repeat("C-u ", 15))...)
	v.wantScreen(`\nline1\n`)
	v.keys("Escape")
	v.wantScreen(`line100\n`)
	v.mouse(64, 3)
	v.wantScreen(`› ● api`)
	v.keys("?")
	v.wantScreen(`(?s)Interrupt its turn.*Quit`)
}

func TestADeniedAgentStaysInView(t *testing.T) {
	r := newRig(t)
	agent := r.asking()
	r.waiter("main", "api", "blocked", 0)
	v := r.board()
	v.keys("/", "make test", "Enter", "r")
	v.wantScreen(`1-3 answer`)
	agent.onKey(1, "Interrupted")
	v.keys("3")
	v.wantScreen(`Answered`)
	agent.status("idle", "")
	v.wantScreen(`›.* interrupted`)
}

func TestRefusedWordsAreKept(t *testing.T) {
	r := newRig(t)
	agent, v := r.asking(), r.board()
	v.keys("r")
	v.wantScreen(`t with words`)
	v.keys("t", "3", "use 1 core")
	v.wantScreen(`(?s)make test.*3\. No.*option 3.*use 1 core`)
	agent.show(claudeDialog("rm -r build"))
	v.keys("Enter")
	v.wantScreen(`(?s)is kept: .*changed`)
	v.keys("r")
	v.wantScreen(`t with words`)
	v.keys("t", "3")
	v.wantScreen(`(?s)rm -r build.*use 1 core`)
	agent.wantTyped("")
}

func TestTheBoardAnswersInWords(t *testing.T) {
	r := newRig(t)
	agent, v := r.asking(), r.board()
	agent.show(claudeQuestion(true, emptyField))
	agent.onKey(len("green"), claudeQuestion(true, "green"))
	agent.onKey(1, "Answered")
	v.keys("r")
	v.wantScreen(`takes text`)
	v.keys("2", "gren", "Left", "e", "Enter")
	v.wantScreen(`Sent to`)
	agent.wantTyped("green\r")
}

func TestTheBoardInterruptsAndThenSendsAPasteWhole(t *testing.T) {
	const text = "go on\n\n\twith 日本語"
	r := newRig(t)
	agent, v := r.typeable(), r.board()
	agent.status("busy", "")
	r.wantState(agent.pane, "working")
	v.outer.tmux("set-buffer", text)
	v.keys("p")
	v.outer.tmux("paste-buffer", "-p", "-t", "%0")
	v.keys("Enter", "x")
	agent.do("dd bs=1 count=1 >" + agent.dir + "/prompts 2>/dev/null")
	agent.takePrompt()
	agent.status("idle", "")
	v.wantScreen(`Sent to`)
	if got := agent.prompts(); got != "\x1b"+text+" \r" {
		t.Errorf("the agent got %q", got)
	}
}

func TestQuittingTheBoardFinishesAPromptThatIsBeingTyped(t *testing.T) {
	r := newRig(t)
	agent, v := r.typeable(), r.board()
	v.keys("p", "go", "Enter")
	agent.do("dd bs=1 count=1 >/dev/null 2>&1") // the paste has come, but does not show yet
	v.keys("q", "q")
	v.outer.want("%0", "#{alternate_on}", "0")
	agent.takePrompt()
	v.outer.want("%0", "#{pane_dead}", "1")
	if got, kept := agent.prompts(), r.tmux("list-buffers"); got != "go \r" || kept != "" {
		t.Errorf("the agent got %q, and the buffers are %q", got, kept)
	}
}

func TestTheBoardDeniesWithAReason(t *testing.T) {
	r := newRig(t)
	agent, v := r.asking(), r.board()
	v.keys("r")
	v.wantScreen(`t with words`)
	v.keys("t", "3", "use 1 core", "Enter")
	agent.do("dd bs=1 count=1 >" + agent.dir + "/prompts 2>/dev/null; " + drawBox("❯", ""))
	agent.takePrompt()
	agent.status("idle", "")
	v.wantScreen(`Sent to`)
	if got := agent.prompts(); got != "3use 1 core \r" {
		t.Errorf("the agent got %q", got)
	}
}

func TestAWaitingPromptIsNeverDropped(t *testing.T) {
	t.Parallel()
	const text = "one #{x} $HOME;\n\ttwo\n\nthree"
	for _, how := range []string{"quit", "hang up"} {
		t.Run(how, func(t *testing.T) {
			r := newRig(t)
			agent := r.claude()
			agent.status("busy", "")
			r.wantState(agent.pane, "working")
			v := r.board()
			v.outer.tmux("set-buffer", text)
			v.keys("p")
			v.outer.tmux("paste-buffer", "-p", "-t", "%0")
			v.keys("Enter")
			v.wantScreen(`waiting: one`)
			v.keys("p")
			v.wantScreen(`Took back`)
			v.keys("four", "Enter", "q")
			v.wantScreen(`A prompt still waits`)
			if how == "quit" {
				v.keys("q")
			} else {
				v.outer.tmux("respawn-pane", "-k", "-t", "%0", "cat")
			}
			eventually(t, "the buffer", text+"\nfour", func() string {
				return r.run("tmux", "show-buffer", "-b", r.tmux("list-buffers", "-F", "#{buffer_name}")).stdout
			})
		})
	}
}
