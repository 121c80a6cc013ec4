package test

import (
	"syscall"
	"testing"
)

func TestAutoContinueHoldsForADraftSendsTheUsersWordsAndStops(t *testing.T) {
	r := newRig(t)
	r.configure("[auto]\nafter = '1s'\nmax_turns = 2")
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
