package test

import (
	"fmt"
	"strings"
	"syscall"
	"testing"
)

func TestAFailureHasItsOwnSoundAndStaysUntilTheNextTurn(t *testing.T) {
	r, web := newRig(t), newReceiver(t)
	r.configure(fmt.Sprintf("[alerts]\nsend_request = true\nntfy_url = '%s/topic'\nmin_turn = '1h'", web.URL))
	client := r.attach("main")
	failed, blocked := r.window("-n", "build"), r.window()
	r.report("--agent", "make", "--outcome", "failed", failed, "idle", "2 tests FAIL")
	r.want(failed, "#{@agent_state} #{@agent_outcome} #{@agent_msg}", "idle failed 2 tests FAIL")
	r.wantAlertNote(failed, "by ntfy, sound")
	if push := web.got("POST /topic"); push.header.Get("X-Priority") != "high" || push.body != "2 tests FAIL" || !strings.HasSuffix(r.sounds()[0], "failed.wav\n") {
		t.Errorf("pushed %v, and played %q", push, r.sounds())
	}
	wantText(t, "terminal", "make in 1:build failed: 2 tests FAIL", client.received)

	r.report(blocked, "blocked")
	for _, pane := range []string{blocked, failed} {
		client.press(prefix + "a")
		client.wantAt("main", pane)
	}
	r.want(failed, "#{@agent_unseen}:#{@agent_failed}", ":1")
	r.report(failed, "working")
	r.want(failed, "#{@agent_outcome}#{@agent_failed}#{@agent_msg}", "")
	r.report(failed, "idle")
	r.want(failed, "#{@agent_outcome}", "done")
}

func TestAnAgentThatDiesInMidTurnLeavesAMarkUntilItIsSeen(t *testing.T) {
	r := newRig(t)
	r.attach("main")
	resting, killed := r.claude(), r.claude()
	killed.prompt()
	resting.signal(syscall.SIGKILL)
	killed.signal(syscall.SIGKILL)
	r.want(killed.pane, "#{@agent_state}:#{@agent_outcome}", ":crashed")
	r.want(resting.pane, "#{@agent_state}#{@agent_outcome}", "")
	r.wantLastSounds(1)
	r.tmux("select-window", "-t", killed.pane)
	r.want(killed.pane, "#{@agent_outcome}#{@agent_name}#{@agent_failed}", "")
}

func TestThePaneInFrontReachesThePhoneOfAPersonWhoIsAwayAndMakesNoSound(t *testing.T) {
	r, web := newRig(t), newReceiver(t)
	r.configure(fmt.Sprintf("[alerts]\nsend_request = true\nwebhook_url = '%s/hook'\nwebhook_when = 'away'\naway_after = '2s'", web.URL))
	r.attach("main")
	r.report("%0", "blocked", "Deploy?")
	wantText(t, "the webhook", `"message":"Deploy?"`, func() string { return web.got("POST /hook").body })
	r.wantLastSounds(0)
}

func TestOneSoundAndTheMessageCanBeTurnedOff(t *testing.T) {
	r := newRig(t)
	r.configure("sound.idle = 'off'\nalerts.message = false\nalerts.command = ['true']")
	client, pane := r.attach("main"), r.window()
	r.report(pane, "working")
	r.report(pane, "idle")
	r.wantAlertNote(pane, "by command.")
	r.report(pane, "blocked")
	r.wantAlertNote(pane, "by command, sound.")
	omits(t, client.received(), "finished", "needs you")
}

func TestAnEndThatCannotBeJudgedIsEndedAndCountsAsAFinish(t *testing.T) {
	r := newRig(t)
	aider := r.standIn("aider")
	aider.show("> ")
	aider.title("aider")
	r.window() // it is found when the person moves
	r.wantState(aider.pane, "idle")
	aider.show("Waiting for gpt")
	r.wantState(aider.pane, "working")
	aider.show("AuthenticationError\n> ")
	r.want(aider.pane, "#{@agent_outcome} #{@agent_unseen}#{@agent_failed}", "ended 1")
	r.wantSounds(1)
	r.exits(0, "ended", r.run("agent-state", "wait", aider.pane))
}
