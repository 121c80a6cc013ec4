package test

import (
	"fmt"
	"strings"
	"sync"
	"syscall"
	"testing"
)

func claudeDialog(command string) string {
	return "────────\n Bash command\n╌╌╌╌\n " + command + "\n╌╌╌╌\n Do you want to proceed?\n ❯ 1. Yes\n   2. Yes, and switch to auto mode\n   3. No\n\n esc to cancel\n"
}

// asking returns a Claude Code that asks whether to run make test.
func (r *rig) asking() *standIn {
	r.t.Helper()
	agent := r.claude()
	agent.do("stty -icanon -echo -icrnl")
	agent.show(claudeDialog("make test"))
	agent.ask("make test")
	r.wantState(agent.pane, "blocked")
	return agent
}

// onKey has the stand-in wait for so many bytes of input, note them, and show a screen.
func (s *standIn) onKey(bytes int, screen string) {
	s.begin(fmt.Sprintf(`dd bs=1 count=%d >>%s/keys 2>/dev/null; printf '\033[H\033[2J%%s' %s`, bytes, s.dir, quote(screen)))
}

// wantTyped checks all that the stand-in has been sent. A last key of our own shows that nothing is still on its way.
func (s *standIn) wantTyped(want string) {
	s.r.t.Helper()
	s.r.tmux("send-keys", "-t", s.pane, ".")
	s.do(`while key=$(dd bs=1 count=1 2>/dev/null); [ "$key" != . ]; do printf %s "$key"; done >>` + s.dir + "/keys")
	if got := s.r.read(s.dir + "/keys"); got != want {
		s.r.t.Errorf("the agent was sent %q, want %q", got, want)
	}
}

// refusesReply reads the dialog, if there is one, and then answers in vain.
func (r *rig) refusesReply(pane, option, reason string) {
	r.t.Helper()
	r.run("agent-state", "reply", pane)
	if got := r.run("agent-state", "reply", pane, option); got.code != 1 || !strings.Contains(got.stderr, reason) {
		r.t.Errorf("reply %s: %+v, want exit 1 and %q", option, got, reason)
	}
}

func TestReplyListsTheOptionsAndSendsOneKey(t *testing.T) {
	r := newRig(t)
	agent := r.asking()
	if got := r.ok("agent-state", "reply", agent.pane); !strings.Contains(got, "$ make test\n  \n  Do you want to proceed?\n\n  1. Yes\n  2. Yes, and switch to auto mode  (grants more than this request)\n  3. No\n") {
		t.Errorf("listed:\n%s", got)
	}
	agent.onKey(1, claudeDialog("make install"))
	if got := r.ok("agent-state", "reply", agent.pane, "3"); !strings.Contains(got, ": 3. No\n") || !strings.Contains(got, "make install") {
		t.Errorf("answered, with another dialog behind:\n%s", got)
	}
	agent.onKey(1, "Running")
	var replies sync.WaitGroup
	for range 3 {
		replies.Go(func() { r.run("agent-state", "reply", agent.pane, "1") })
	}
	replies.Wait()
	agent.wantTyped("31")
}

func TestReplySendsNothingWhenInDoubt(t *testing.T) {
	r := newRig(t)
	agent := r.asking()
	r.refusesReply(agent.pane, "4", "no option 4")
	r.refusesReply(agent.pane, "y", "not the number")

	r.tmux("copy-mode", "-t", agent.pane)
	r.refusesReply(agent.pane, "1", "copy mode")
	r.tmux("send-keys", "-t", agent.pane, "-X", "cancel")

	r.split(agent.pane)
	agent.show(claudeDialog("rm -r build"))
	r.tmux("set", "-w", "-t", agent.pane, "synchronize-panes", "on")
	r.refusesReply(agent.pane, "1", "synchronize-panes")
	r.tmux("set", "-wu", "-t", agent.pane, "synchronize-panes")

	agent.show("Some new kind of prompt\n 1. Yes\n 2. No\n")
	r.refusesReply(agent.pane, "1", "no dialog that agent-state recognises")

	agent.show(claudeDialog("rm -r build"))
	agent.status("idle", "")
	r.wantState(agent.pane, "idle")
	r.refusesReply(agent.pane, "1", "not waiting on a dialog")
	agent.wantTyped("")
}

func TestReplyDoesNotTypeIntoTheShellOfAKilledAgent(t *testing.T) {
	r := newRig(t)
	agent := r.asking()
	r.ok("agent-state", "reply", agent.pane)
	must(t, syscall.Kill(r.heartbeat(), syscall.SIGKILL)) // so that the pane is still blocked when reply looks
	agent.signal(syscall.SIGKILL)
	eventually(t, "agent gone", true, func() bool { return syscall.Kill(agent.pid, 0) != nil })
	r.refusesReply(agent.pane, "1", "not waiting on a dialog")
}

func TestReplySaysSoIfTheDialogStays(t *testing.T) {
	r := newRig(t)
	agent := r.asking()
	r.refusesReply(agent.pane, "1", "still shows the dialog")
	agent.wantTyped("1")
}

func TestReplyPressesEnterOnlyOnceTheMarkHasMoved(t *testing.T) {
	r := newRig(t)
	confirm := func(options string) string {
		return "────\n\n Allow?\n\n" + options + "\n\n ↑↓ navigate  enter select\n\n────\n"
	}
	agent := r.standIn("job")
	agent.do(`stty -icanon -echo -icrnl; agent-report --agent pi --pid $$ "" blocked`)
	agent.show(confirm(" → Yes\n   No"))
	r.refusesReply(agent.pane, "2", "did not move")
	agent.wantTyped("\x1b[B")

	agent.onKey(3, confirm("   Yes\n → No"))
	agent.onKey(1, "Denied")
	r.ok("agent-state", "reply", agent.pane, "2")
	agent.wantTyped("\x1b[B\x1b[B\r")
}
