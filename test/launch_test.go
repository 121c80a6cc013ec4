package test

import (
	"os"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

func TestNewRefusesWhatCannotStartAndChangesNothing(t *testing.T) {
	r := keptRig(t)
	r.ok("agent-state", "name", r.claude().pane, "api")
	before := r.panes()
	for words, args := range map[string][]string{
		"no kind of agent": {"nosuch"},
		"not installed":    {"ringko"},
		"does not exist":   {"claude", "--dir", r.path("missing")},
		"is taken":         {"claude", "--name", "api"},
		"for a command":    {"claude", "/model x"},
		"one line":         {"claude", "--", "--model", "a\nb"},
	} {
		r.exits(1, words, r.run("agent-state", append([]string{"new"}, args...)...))
	}
	if r.panes() != before || r.starts() != "" {
		t.Errorf("the panes are %q, and the starts %q", r.panes(), r.starts())
	}
}

func TestANewAgentGetsItsPromptAndComesBackAfterClose(t *testing.T) {
	r := keptRig(t)
	dir, agent := r.path(`it's #{x} $HOME`), r.newStandIn("claude")
	must(t, os.Mkdir(dir, 0o755))
	r.script("claude", `echo "$PWD|$*" >>`+r.root+"/starts; exec "+agent.commandLine(`"$@"`))
	view := r.format("main:", "#{pane_id}")
	started := r.meanwhile("new", "claude", "--name", "a#{b}", "--dir", dir, "secret", "--", "--model", "x; y")
	eventually(t, "the windows", "main:0.0\nmain:1.0", r.panes)
	agent.await(r.format("main:1", "#{pane_id}"))
	agent.do("stty -icanon -echo -icrnl; " + drawBox("❯", ""))
	agent.status("idle", "")
	agent.hook("SessionStart", fields{"source": "startup"})
	agent.takePrompt()
	r.exits(0, agent.pane, started())
	if agent.prompts() != "secret \r" || r.starts() != dir+"|--model x; y\n" || r.format("main:", "#{pane_id}") != view {
		t.Errorf("the prompts are %q, and the starts %q", agent.prompts(), r.starts())
	}
	if listed := gjson.Get(r.ok("agent-state", "list", "--format", "json"), "agents.0"); listed.Get("memory_bytes").Int() <= 0 {
		t.Error("no memory in", listed)
	}

	agent.hook("UserPromptSubmit", fields{"prompt": "Mend the parser"})
	r.exits(1, "it is working", r.run("agent-state", "close", "a#{b}"))
	agent.endTurn("Stop", "Done.")
	r.wantState(agent.pane, "idle")
	r.exits(0, "agent-state restore 'a#{b}'", r.run("agent-state", "close", "a#{b}"))
	if r.panes() != "main:0.0" || r.endedAgents() != "a#{b} closed" {
		t.Errorf("the panes are %q, and the ended agents %q", r.panes(), r.endedAgents())
	}
	r.exits(0, "--resume", r.run("agent-state", "restore", "--dry-run", "a#{b}"))
}

func TestCloseLosesNothing(t *testing.T) {
	t.Parallel()
	for words, setup := range map[string]struct{ before, flag, draft string }{
		"holds a draft":              {draft: "half a thought"},
		"the flag --nosuch":          {flag: "--nosuch"},
		"ANTHROPIC_BASE_URL was set": {before: "ANTHROPIC_BASE_URL=elsewhere"},
		"stays open":                 {before: "sleep 600 &"},
	} {
		t.Run(words, func(t *testing.T) {
			r := keptRig(t)
			agent := r.talkIn(r.window(), setup.before, firstID, strings.Fields(setup.flag)...)
			agent.hook("Stop", fields{"session_id": firstID})
			agent.do(drawBox("❯", setup.draft))
			r.wantState(agent.pane, "idle")
			code, state := 1, "idle"
			if words == "stays open" {
				code, state = 0, ""
			}
			r.exits(code, words, r.run("agent-state", "close", agent.pane))
			r.want(agent.pane, "#{pane_id} #{@agent_state}.", agent.pane+" "+state+".")
		})
	}
}

func TestSendNowReachesABusyAgent(t *testing.T) {
	r := newRig(t)
	agent := r.typeable()
	agent.prompt()
	r.wantState(agent.pane, "working")
	agent.takePrompt()
	r.exits(0, `"state":"working"`, r.run("agent-state", "send", "--now", "--format", "json", agent.pane, "Use tabs"))
	if got := agent.prompts(); got != "Use tabs \r" {
		t.Errorf("the agent got %q", got)
	}
}
