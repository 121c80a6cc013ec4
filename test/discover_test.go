package test

import (
	"os/exec"
	"strings"
	"testing"
)

func TestAgentsAreFoundWithNoHooks(t *testing.T) {
	r := newRig(t)
	claude, gemini := r.standIn("claude"), r.standIn("gemini")
	claude.status("idle", "")
	claude.title("✳ Claude Code")
	r.want(claude.pane, "#{@agent_name} #{@agent_state}", "claude idle")
	claude.status("busy", "")
	r.wantState(claude.pane, "working")
	claude.status("idle", "")
	r.want(claude.pane, "#{@agent_state} #{@agent_unseen}", "idle 1")
	r.wantSounds(1)

	gemini.title("✦  Working… (home)")
	r.want(gemini.pane, "#{@agent_name} #{@agent_state}", "gemini working")
	gemini.title("✋  Action Required (home)")
	r.wantState(gemini.pane, "blocked")
	r.wantSounds(2)
	gemini.title("◇  Ready (home)")
	r.want(gemini.pane, "#{@agent_state}:#{@agent_unseen}", "idle:")
}

func TestAgentsThatAlreadyRunAreFound(t *testing.T) {
	r := bareRig(t)
	r.start("")
	renamed, codex := r.standIn("2.1.358"), r.standIn("codex")
	renamed.status("waiting", "input needed")
	codex.title("⠋ home")
	r.tmux("source-file", built+"/agents.conf")
	r.want(renamed.pane, "#{@agent_name} #{@agent_state}", "claude blocked")
	r.wantState(codex.pane, "working")
}

func TestASpinnerAloneIsNoAgent(t *testing.T) {
	r := newRig(t)
	build, editor := r.standIn("make"), r.standIn("vim", "codex")
	build.title("⠋ building")
	editor.title("✦  Working… (home)")
	r.keepsState(build.pane, "")
	r.wantState(editor.pane, "")
}

func TestAnAgentBehindAWrapperIsFound(t *testing.T) {
	r := newRig(t)
	claude := r.newStandIn("claude")
	r.script("npx", `sh -c "$*; :"; :`)
	r.script("claude", "npx "+claude.commandLine()+"; :")
	claude.startIn(r.window(), "claude")
	claude.status("busy", "")
	claude.title("✳ Claude Code")
	r.wantState(claude.pane, "working")
	claude.ask("make")
	r.want(claude.pane, "#{@agent_state} #{@agent_msg}", "blocked Bash: make")
}

func TestAnAgentInANeovimTerminalIsFound(t *testing.T) {
	nvim, err := exec.LookPath("nvim")
	if err != nil {
		t.Skip("Neovim is not installed")
	}
	r := newRig(t)
	claude := r.newStandIn("claude")
	claude.startIn(r.window(), nvim+" --clean -c "+quote("terminal "+claude.commandLine()))
	claude.status("busy", "")
	r.window() // its title does not reach tmux, so it is found when the person moves
	r.wantState(claude.pane, "working")
	claude.ask("make")
	r.want(claude.pane, "#{@agent_state} #{@agent_msg}", "blocked Bash: make")
}

func TestDiscoveryCanBeTurnedOff(t *testing.T) {
	r := newRig(t)
	r.configure("discover = false")
	gemini, codex := r.standIn("gemini"), r.standIn("codex")
	gemini.title("✦  Working… (home)")
	codex.title("⠋ Something else | home")
	r.keepsState(gemini.pane, "")

	r.codexDaemon(codex).hook("UserPromptSubmit", fields{"prompt": "hello"})
	r.wantState(codex.pane, "working")
	r.wantState(gemini.pane, "")
}

func TestShippedRules(t *testing.T) {
	t.Parallel()
	type step struct{ screen, state string }
	for command, steps := range map[string][]step{
		"ringzero": {
			{"● ready", "idle"}, {"⠹ running…", "working"},
			{"允許執行 bash？\n[y]es [n]o [a]lways ne[v]er\n⠹ running…", "blocked"}, {"⠹ running…", "working"},
			{"Which colour?\n > \n⠹ running…", "blocked"}, {" > /model\n● idle", "idle"},
		},
		"ringko": {
			{"> ", "idle"}, {"⠹ Running…  (esc to interrupt)", "working"},
			{"Approve bash?\nEnter/y allow once · n/Esc reject\n⠹ Running…  (esc to interrupt)", "blocked"},
			{"⠹ Applying changes…  (esc to interrupt)", "idle"}, {"Question 1/2\nRed\nEsc cancel", "blocked"},
		},
		"ollama run llama3": {
			{">>> Send a message (/? for help)", "idle"}, {">>> hello\nHello! How", "working"},
			{">>> hello\nHello! How are you?\n\n>>> ", "idle"},
		},
		"llama-cli -m x.gguf": {
			{"> ", "idle"}, {"> hello\n\nHello! How", "working"}, {"> hello\n\nHello!\n\n> and", "idle"},
			{"> hello\n\n|", "working"}, {"> " + strings.Repeat("wider than the pane ", 12), "idle"},
		},
	} {
		t.Run(command, func(t *testing.T) {
			r := newRig(t)
			words := strings.Fields(command)
			agent := r.standIn(words[0], words[1:]...)
			r.window()
			for _, step := range steps {
				agent.show(step.screen)
				r.want(agent.pane, "#{@agent_name} #{@agent_state}", words[0]+" "+step.state)
			}
		})
	}
}

func TestServersAreNoAgents(t *testing.T) {
	r := newRig(t)
	servers := []*standIn{r.standIn("ollama", "serve"), r.standIn("llama-server"), r.standIn("ringko", "serve", "--shared")}
	r.window()
	r.keepsState(servers[0].pane, "")
	r.wantState(servers[1].pane, "")
	r.wantState(servers[2].pane, "")
}

func TestTheUsersOwnRuleBesideABadOne(t *testing.T) {
	r := newRig(t)
	r.configure(`
[[agent]]
name = "broken"
process = "broken"
working_screen = "("

[[agent]]
name = "mine"
process = "my-?agent"
working_title = "^thinking"
blocked_screen = 'Go on\? \[y/n\]\z'
`)
	agent := r.standIn("myagent")
	r.window()
	agent.title("thinking hard")
	r.want(agent.pane, "#{@agent_name} #{@agent_state}", "mine working")
	agent.show("Go on? [y/n]")
	r.wantState(agent.pane, "blocked")
	agent.show("Go on? [y/n] y\nGoing on.")
	r.wantState(agent.pane, "working")
}

func TestNothingIsRunWhileNothingChanges(t *testing.T) {
	r := bareRig(t)
	r.countTmuxRuns()
	r.start(sourceLine())
	claude, ringko := r.claude(), r.standIn("ringko")
	r.window()
	claude.prompt()
	r.wantState(ringko.pane, "idle")
	eventually(t, "tmux is left alone", true, r.tmuxRests)

	before := r.tmuxRuns()
	claude.hook("PostToolUse", bash("ls"))
	steadily(t, "runs of tmux", before, r.tmuxRuns)
}

func TestTheHeartbeatLeavesWithTheLastAgent(t *testing.T) {
	r := newRig(t)
	r.report("%0", "working")
	eventually(t, "heartbeats", 1, func() int { return len(r.ours("agent-heartbeat")) })
	r.report("%0", "gone")
	eventually(t, "heartbeats", 0, func() int { return len(r.ours("agent-heartbeat")) })
}

func TestAGenericHook(t *testing.T) {
	r := newRig(t)
	tool := r.standIn("mytool")
	for _, step := range []struct{ payload, want string }{
		{`{"event":"UserPromptSubmit"}`, "mine working "},
		{`{"event":"Notification","notification_type":"idle_prompt"}`, "mine working "},
		{`{"hook_event_name":"Notification","notification_type":"permission_prompt","message":"Run it?"}`, "mine blocked Run it?"},
		{`{"event":"post_tool_use"}`, "mine working "},
		{`{"event":"Notification","requires_action":false,"waiting_for":"input"}`, "mine working "},
		{`{"event":"Notification","waiting_for":"input"}`, "mine blocked input"},
		{`{"event":"Stop"}`, "mine idle "},
		{`{"event":"anything","requires_action":true}`, "mine blocked "},
		{`{"event":"SessionEnd"}`, "  "},
	} {
		tool.do("echo " + quote(step.payload) + " | agent-hook-generic mine")
		if got := r.format(tool.pane, "#{@agent_name} #{@agent_state} #{@agent_msg}"); got != step.want {
			t.Fatalf("after %s: got %q, want %q", step.payload, got, step.want)
		}
	}
}

func TestWithNoHookTheScreenSaysWhatIsAsked(t *testing.T) {
	r := newRig(t)
	codex := r.standIn("codex")
	codex.show("  Would you like to run the following command?\n\n  $ make test\n\n› 1. Yes, proceed (y)\n" +
		"  2. No, and tell Codex what to do differently (esc)\n\n  Press enter to confirm or esc to cancel\n")
	codex.title("[ ! ] Action Required | Test | home")
	r.want(codex.pane, "#{@agent_state} #{m:*make test*,#{@agent_msg}}", "blocked 1")
}

func TestAnAgentWithNoSignIsFoundWhenThePersonLeaves(t *testing.T) {
	r := newRig(t)
	r.tmux("rename-window", "-t", "%0", "by hand")
	person := r.attach("main")
	eventually(t, "heartbeats", 0, func() int { return len(r.ours("agent-heartbeat")) })
	ollama := r.newStandIn("ollama")
	ollama.startIn("%0", ollama.commandLine("run", "llama3"))
	ollama.show(">>> hello\nHello! How")
	person.focus(false)
	r.wantState("%0", "working")
}
