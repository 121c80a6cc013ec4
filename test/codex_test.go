package test

import (
	"strings"
	"syscall"
	"testing"
)

// codexDaemon starts the server that runs every session's hooks, with the environment of the first pane.
func (r *rig) codexDaemon(first *standIn) *standIn {
	r.t.Helper()
	daemon := r.newStandIn("codex")
	first.do(daemon.commandLine("app-server") + " &")
	daemon.await(first.pane)
	return daemon
}

func TestTwoCodexPanesBehindOneDaemon(t *testing.T) {
	r := newRig(t)
	first, second := r.standIn("codex"), r.standIn("codex")
	daemon := r.codexDaemon(first)
	r.write(".codex/session_index.jsonl", `{"id":"s1","thread_name":"Tidy"}`+"\n"+`{"id":"s2","thread_name":"A | B"}`+"\n")
	first.title("⠋ Tidy | home")
	second.title("⠙ A | B | home")
	r.wantState(first.pane, "working")
	r.wantState(second.pane, "working")

	request := bash("make test")
	request["session_id"] = "s2"
	daemon.hook("PermissionRequest", request)
	second.title("[ ! ] Action Required | A | B | home")
	r.want(second.pane, "#{@agent_state} #{@agent_msg}", "blocked Bash: make test")
	r.want(first.pane, "#{@agent_state} #{@agent_msg}", "working ")

	first.title("Tidy | home")
	r.want(first.pane, "#{@agent_state} #{@agent_unseen}", "idle 1")
	second.signal(syscall.SIGKILL) // its title stays
	r.keepsState(second.pane, "")
}

func TestAnAmbiguousCodexHookChangesNothing(t *testing.T) {
	r := newRig(t)
	first, second := r.standIn("codex"), r.standIn("codex")
	first.title("home")
	second.title("home")
	r.codexDaemon(first).hook("UserPromptSubmit", fields{"prompt": "hello"})
	steadily(t, "states", "", func() string { return strings.TrimSpace(r.tmux("list-panes", "-a", "-F", "#{@agent_state}")) })
}

func TestAReviewByAModelIsNotBlocked(t *testing.T) {
	r := newRig(t)
	codex := r.standIn("codex")
	codex.title("⠋ home")
	r.wantState(codex.pane, "working")
	codex.hook("PermissionRequest", bash("make"))
	if got := r.format(codex.pane, "#{@agent_state}"); got != "working" {
		t.Fatalf("the pane is %q", got)
	}
	r.wantSounds(0)
}

func TestCodexWithNoSpinnerIsTakenFromHooks(t *testing.T) {
	r := newRig(t)
	codex := r.standIn("codex")
	daemon := r.codexDaemon(codex)
	codex.title("home")
	daemon.hook("UserPromptSubmit", fields{"prompt": "hello"})
	r.keepsState(codex.pane, "working")
	codex.title("[ ! ] Action Required | hello | home")
	r.wantState(codex.pane, "blocked")
	codex.title("hello | home")
	r.wantState(codex.pane, "working")
	daemon.hook("Stop", nil)
	r.wantState(codex.pane, "idle")
}

func TestCodexPlanMenuIsBlockedWhileItShows(t *testing.T) {
	r := newRig(t)
	codex := r.standIn("codex")
	codex.title("⠋ Plan | home")
	r.wantState(codex.pane, "working")
	codex.show("  Implement this plan?\n› 1. Yes, implement this plan\n  3. No, stay in Plan mode\n")
	codex.title("Plan | home")
	r.keepsState(codex.pane, "blocked")
	codex.show("› Ask Codex to do anything\n")
	r.want(codex.pane, "#{@agent_state}:#{@agent_unseen}", "idle:")
	r.wantSounds(1)
}

func TestWhatCodexShowsWhenItsSpinnerStops(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ screen, want string }{
		"a quoted plan menu":  {"• Implement this plan?\n  1. Yes\n  2. No\n› Ask Codex to do anything", "idle:1"},
		"a first review":      {">_ OpenAI Codex\n• Looks fine.\n  Worked for 4s\n› Ask Codex to do anything", "idle:1"},
		"a wrapped interrupt": {"■ Conversation\ninterrupted - tell\n\n› Ask Codex", "idle:"},
		"a side chat":         {"• Line 1      │\n›             │› Ask a follow-up question", "working:"},
		"an end beside it":    {"  Worked for 9s │\n›               │› Ask a follow-up question", "idle:1"},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			codex := r.standIn("codex")
			codex.title("⠋ Fix | home")
			r.wantState(codex.pane, "working")
			codex.show(c.screen)
			codex.title("home")
			steadily(t, "state and unseen", c.want, func() string { return r.format(codex.pane, "#{@agent_state}:#{@agent_unseen}") })
		})
	}
}

func TestACodexDaemonFromBeforeTmuxRestarted(t *testing.T) {
	r := newRig(t)
	codex := r.standIn("codex")
	daemon := r.codexDaemon(codex)
	daemon.do("export TMUX=" + r.socket + ",99999999,0 TMUX_PANE=%41")
	codex.title("home")
	daemon.hook("PermissionRequest", bash("make"))
	r.want(codex.pane, "#{@agent_state} #{@agent_msg}", "blocked Bash: make")
}
