package test

import (
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"testing"
)

const allowOnce, deny = "Allow once", "Deny"

// onBothServices runs a test with ntfy and with Telegram.
func onBothServices(t *testing.T, test func(r *rig, h *handset, service string)) {
	t.Parallel()
	for service, kind := range map[string]func(testing.TB) *handset{"ntfy": ntfyHandset, "telegram": telegramHandset} {
		t.Run(service, func(t *testing.T) {
			r, h := phoneRig(t, kind)
			test(r, h, service)
		})
	}
}

// goesOnAtKey has the stand-in take one key, and run its command.
func (s *standIn) goesOnAtKey() {
	s.onKey(1, "Running")
	session := s.r.path(s.sessionFile())
	s.begin("sed 's/\"waiting\"/\"busy\"/' " + session + " >" + session + ".new; mv " + session + ".new " + session)
}

// asksNext has a stand-in that is working open a dialog.
func (s *standIn) asksNext(command string) {
	s.r.t.Helper()
	s.r.wantState(s.pane, "working")
	s.show(claudeDialog(command))
	s.ask(command)
}

func TestPhoneAllowsOnceAndNoLaterTapAnswersTheNextDialog(t *testing.T) {
	onBothServices(t, func(r *rig, h *handset, service string) {
		agent := r.asking()
		first := h.await("make test")
		if len(first.tokens) != 2 {
			r.t.Errorf("the buttons are %v", first.tokens)
		}
		agent.goesOnAtKey()
		h.tap(first, allowOnce)
		h.tap(first, allowOnce)
		h.wantReplaced(first, "Done: allowed once.")
		mentions(r.t, r.read(".local/state/agent-state/history.jsonl"), `"from":"`+service+`"`)

		agent.asksNext("make test")
		eventually(r.t, "a new message", true, func() bool { return h.await("make test").id != first.id })
		h.tap(first, allowOnce)
		h.tap(first, deny)
		h.wantReplaced(first, "Too late")
		agent.wantTyped("1")
	})
}

func TestPhoneLosesItsButtonsWhenThePaneAnswers(t *testing.T) {
	onBothServices(t, func(r *rig, h *handset, _ string) {
		agent := r.asking()
		message := h.await("make test")
		agent.show("Running")
		agent.status("busy", "")
		h.wantReplaced(message, "answered elsewhere")
		h.tap(message, allowOnce)
		h.wantReplaced(message, "Too late")
		agent.wantTyped("")
	})
}

func TestPhoneGetsButtonsForAQuestionThatFollowsAtOnce(t *testing.T) {
	r, h := phoneRig(t, ntfyHandset)
	agent := r.asking()
	first := h.await("make test")
	agent.onKey(1, claudeDialog("make install"))
	h.tap(first, allowOnce)
	second := h.await("make install")
	h.tap(first, deny)
	h.wantReplaced(first, "Too late")
	agent.goesOnAtKey()
	h.tap(second, deny)
	h.wantReplaced(second, "Done: denied.")
	agent.wantTyped("13")
}

func TestPhoneGetsNewButtonsAfterATapThatFailed(t *testing.T) {
	r, h := phoneRig(t, ntfyHandset)
	agent := r.asking()
	first := h.await("make test")
	r.split(agent.pane)
	r.tmux("set", "-w", "-t", agent.pane, "synchronize-panes", "on")
	h.post(first.tokens[allowOnce], first.tokens[deny])
	again := h.await("other panes too.\n\n")
	steadily(t, "buttons", 2, func() int { return len(h.await("").tokens) })
	r.tmux("set", "-wu", "-t", agent.pane, "synchronize-panes")
	agent.goesOnAtKey()
	h.tap(again, allowOnce)
	h.wantReplaced(again, "Done")
	agent.wantTyped("1")
}

func TestPhoneTapArrivesOnceAfterTheConnectionWasDown(t *testing.T) {
	r, h := phoneRig(t, ntfyHandset)
	agent := r.asking()
	message := h.await("make test")
	eventually(t, "connections", 1, h.count(&h.readers))
	h.change(func() { h.deaf = true })
	eventually(t, "connections", 0, h.count(&h.readers))
	agent.goesOnAtKey()
	h.tap(message, allowOnce)
	h.change(func() { h.deaf = false })
	h.wantReplaced(message, "Done")
	agent.wantTyped("1")
}

func TestPhoneOutlastsAKilledHeartbeatAndAKilledListener(t *testing.T) {
	onBothServices(t, func(r *rig, h *handset, _ string) {
		agent := r.asking()
		message := h.await("make test")
		eventually(r.t, "connections", 1, h.count(&h.readers))
		killed := r.heartbeat()
		must(r.t, syscall.Kill(killed, syscall.SIGKILL))
		eventually(r.t, "a new heartbeat", true, func() bool { return r.heartbeat() != killed })
		r.killListeners()
		agent.goesOnAtKey()
		h.tap(message, allowOnce)
		h.wantReplaced(message, "Done")
		agent.wantTyped("1")
	})
}

func TestPhoneTapDoesNothingToAReplacedAgent(t *testing.T) {
	r, h := phoneRig(t, ntfyHandset)
	old := r.asking()
	message := h.await("make test")
	eventually(t, "connections", 1, h.count(&h.readers))
	// A listener that is stopped finds the tap and the new agent at the same moment.
	for _, pid := range r.listeners() {
		_ = syscall.Kill(pid, syscall.SIGSTOP) // a spare one may have just left
	}
	old.signal(syscall.SIGKILL)
	r.tmux("respawn-pane", "-k", "-t", old.pane)
	agent := r.newStandIn("claude")
	agent.startIn(old.pane, agent.commandLine())
	agent.status("idle", "")
	agent.hook("SessionStart", fields{"source": "startup"})
	agent.do("stty -icanon -echo -icrnl")
	agent.show(claudeDialog("make test"))
	agent.ask("make test")
	r.wantState(agent.pane, "blocked")
	h.tap(message, allowOnce)
	for _, pid := range r.listeners() {
		_ = syscall.Kill(pid, syscall.SIGCONT)
	}
	h.wantReplaced(message, "Too late")
	agent.wantTyped("")
}

func TestPhoneMessageThatFailsIsSentAgain(t *testing.T) {
	r, h := phoneRig(t, ntfyHandset)
	h.change(func() { h.refusals = 1 })
	agent := r.asking()
	r.wantAlertNote(agent.pane, "wrong with ntfy")
	agent.goesOnAtKey()
	h.tap(h.await("make test"), deny)
	h.await("Done: denied.")
	agent.wantTyped("3")
}

func TestPhoneIgnoresJunkAndLogsItOnce(t *testing.T) {
	r, h := phoneRig(t, ntfyHandset)
	agent := r.asking()
	message := h.await("make test")
	token := message.tokens[allowOnce]
	offer, _, _ := strings.Cut(token, ".")
	h.post("", "1", "allow", "../log", "\x00\x1b[2J", offer, offer+".", token[:len(token)-1], token+"A", strings.Repeat("x", 1<<20)+token)
	h.post(slices.Repeat([]string{offer + ".GUESS"}, 2000)...)
	agent.goesOnAtKey()
	h.tap(message, deny)
	h.wantReplaced(message, "Done: denied.")
	agent.wantTyped("3")
	if log := r.log(); strings.Count(log, "ignored") != 1 || strings.Contains(log, offer) || len(h.messages()) != 2 {
		t.Errorf("the phone got %+v, and the log is:\n%s", h.messages(), log)
	}
}

func TestPhoneIsHeardOnlyWhileSomethingCanBeAnswered(t *testing.T) {
	r, h := phoneRig(t, ntfyHandset)
	r.alerts("idle", "by ntfy")
	steadily(t, "listeners and connections", 0, func() int { return len(r.listeners()) + h.count(&h.reads)() })
	agent := r.asking()
	message := h.await("make test")
	agent.goesOnAtKey()
	h.tap(message, allowOnce)
	h.wantReplaced(message, "Done")
	r.ageOffers() // past the time for which a late tap gets its word back
	eventually(t, "listeners and connections", 0, func() int { return len(r.listeners()) + h.count(&h.readers)() })
}

func TestNoNetworkCodeIsInAHookOrTheHeartbeat(t *testing.T) {
	t.Parallel()
	list := exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .Deps " "}}`, "./cmd/agent-hook-...", "./cmd/agent-report", "./cmd/agent-heartbeat")
	list.Dir = checkout
	printed, err := list.Output()
	must(t, err)
	mentions(t, string(printed), "/agent-hook-claude ", "/agent-report ", "/agent-heartbeat ")
	for line := range strings.Lines(string(printed)) {
		if packages := strings.Fields(line); slices.Contains(packages, "net/http") || slices.Contains(packages, "crypto/tls") {
			t.Errorf("%s links network code", packages[0])
		}
	}
}
