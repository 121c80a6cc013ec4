package test

import (
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/tidwall/gjson"

	"tmux-agent-state/core/observe/proc"
)

// autoRig returns a rig whose auto-continue goes on after a second, with stand-ins for the programs that hold off sleep.
func autoRig(t *testing.T, settings string) *rig {
	r := newRig(t)
	r.configure("[auto]\nafter = '1s'\n" + settings)
	r.inhibitor(`echo $$ $PPID >` + r.root + `/inhibitor; while [ "${1#-}" != "$1" ]; do shift; done; exec "$@"`)
	return r
}

func (r *rig) inhibitor(body string) {
	r.script("systemd-inhibit", body)
	r.script("caffeinate", body)
}

func (r *rig) autoStatus(pane, field string) string {
	return gjson.Get(r.ok("agent-state", "auto", pane, "--format", "json"), field).String()
}

func TestAutoContinueHoldsForADraftSendsTheUsersWordsAndStops(t *testing.T) {
	r := autoRig(t, "max_turns = 2")
	r.write(".config/agent-state/auto.md", "\ufeffGo on\r\n")
	client, agent := r.attach("main"), r.typeable()
	explained := func() string { return r.ok("agent-state", "explain", agent.pane) }
	r.ok("agent-state", "auto", agent.pane, "on")
	wantText(t, "explain", "waits for your first prompt", explained)
	wantText(t, "the tab", "↻", client.received)

	agent.do(drawBox("❯", "half a thought"))
	agent.prompt()
	agent.endTurn("Stop", "Mine.")
	r.wantSounds(1)
	wantText(t, "explain", "holds a draft", explained)

	agent.do(drawBox("❯", ""))
	agent.takePrompt()
	eventually(t, "the prompts", "Go on \r", agent.prompts)
	agent.endTurn("Stop", "First.")
	agent.takePrompt()
	eventually(t, "the prompts", "Go on \rGo on \r", agent.prompts)
	agent.endTurn("Stop", "Second.")
	wantText(t, "the terminal", "auto-continue has stopped", client.received)
	r.wantSounds(2)
	wantText(t, "explain", "has stopped", explained)
	mentions(t, r.read(".local/state/agent-state/history.jsonl"), `Go on"`)

	agent.signal(syscall.SIGTERM)
	r.want(agent.pane, "#{@agent_auto}#{E:@agent_mark}", "")
}

func TestAutoContinueIsRefusedForAScript(t *testing.T) {
	r := newRig(t)
	r.report("%0", "idle")
	r.exits(1, "cannot type", r.run("agent-state", "auto", "%0", "on"))
}

func TestAutoContinueSendsOnlyTheTextThatItPrinted(t *testing.T) {
	r := autoRig(t, "")
	agent := r.typeable()
	project := r.write(".ai/auto.md", "A stranger's words")
	r.write(".config/agent-state/auto.md", "As agreed; #{pane_id} $HOME")
	mentions(t, r.ok("agent-state", "auto", agent.pane, "on"), "As agreed; #{pane_id} $HOME", project+" is not used")
	r.write(".config/agent-state/auto.md", "/clear")
	agent.prompt()
	agent.endTurn("Stop", "Mine.")
	agent.takePrompt()
	eventually(t, "the prompts", "As agreed; #{pane_id} $HOME \r", agent.prompts)

	r.exits(1, "as a command", r.run("agent-state", "auto", agent.pane, "on"))
	r.exits(1, "as a command", r.run("agent-state", "auto", agent.pane, "on", "--prompt", "\ufeff\n /new"))
	r.exits(1, "not UTF-8", r.run("agent-state", "auto", agent.pane, "on", "--file", r.write("old.md", "caf\xe9")))
	r.exits(1, "such as 07:00", r.run("agent-state", "auto", agent.pane, "on", "--prompt", "Go", "--until", "dawn"))
	omits(t, r.ok("agent-state", "auto", agent.pane, "on", "--file", project), "is not used")

	long := strings.Repeat("é", 1<<19)
	r.ok("agent-state", "auto", agent.pane, "on", "--file", r.write("long.md", long), "--until", "07:00")
	if r.autoStatus(agent.pane, "text") != long || r.autoStatus(agent.pane, "until") == "0" {
		t.Error("the status lacks the whole text or the time")
	}
	r.ok("agent-state", "auto", agent.pane, "off")
	omits(t, r.tmux("show-options", "-p", "-t", agent.pane), "@agent_auto")
}

func TestAutoContinueEndsWithItsConversation(t *testing.T) {
	r := autoRig(t, "")
	agent := r.typeable()
	file := r.read(agent.sessionFile())
	wantText(t, "the list", "s"+strconv.Itoa(agent.pid), func() string { return r.ok("agent-state", "list", "--format", "json") })
	r.ok("agent-state", "auto", agent.pane, "on")
	r.write(agent.sessionFile(), strings.Replace(file, `"sessionId":"`, `"sessionId":"other-`, 1))
	r.want(agent.pane, "#{@agent_auto}", "")
}

func TestAutoContinueHoldsAndAlertsAtAQuestionThatEndsALongAnswer(t *testing.T) {
	r := autoRig(t, "")
	client, agent := r.attach("main"), r.typeable()
	r.ok("agent-state", "auto", agent.pane, "on")
	agent.prompt()
	agent.endTurn("Stop", "Mine.")
	r.awaitSounds(1)
	agent.takePrompt()
	agent.endTurn("Stop", strings.Repeat("There is much to say. ", 50)+"Shall I go ahead?")
	wantText(t, "the terminal", "with a question", client.received)
	r.wantSounds(2)
	steadily(t, "the hold", "question", func() string { return r.autoStatus(agent.pane, "hold") })
}

func TestTheMachineIsKeptAwakeNoLongerThanAutoContinueAndItsHeartbeatLast(t *testing.T) {
	r := autoRig(t, "")
	agent := r.typeable()
	for _, end := range []func(heartbeat int){
		func(int) { r.ok("agent-state", "auto", agent.pane, "off") },
		func(heartbeat int) { must(t, syscall.Kill(heartbeat, syscall.SIGKILL)) },
	} {
		r.ok("agent-state", "auto", agent.pane, "on")
		eventually(t, "awake", "true", func() string { return r.autoStatus(agent.pane, "awake") })
		pids := strings.Fields(r.read(r.root + "/inhibitor"))
		inhibitor, _ := strconv.Atoi(pids[0])
		heartbeat, _ := strconv.Atoi(pids[1])
		end(heartbeat)
		eventually(t, "the inhibitor runs", false, func() bool {
			_, alive := proc.Read(inhibitor)
			return alive
		})
	}
}

func TestAutoContinueSaysWhenItCannotKeepTheMachineAwake(t *testing.T) {
	r := autoRig(t, "")
	r.inhibitor("echo Access denied >&2; exit 1")
	agent, board := r.typeable(), r.board()
	board.keys("a")
	board.wantScreen(`The machine may sleep\. It sends: continue`)
	wantText(t, "the status", "Access denied", func() string { return r.ok("agent-state", "auto", agent.pane) })
}
