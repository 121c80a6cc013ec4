package test

import (
	"strings"
	"testing"
)

// finishedOn returns an agent that takes prompts, and the message about the end of its turn.
func (r *rig) finishedOn(h *handset) (*standIn, phoneMessage) {
	r.t.Helper()
	agent := r.typeable()
	agent.prompt()
	agent.endTurn("Stop", "All done.")
	r.wantAlertNote(agent.pane, "telegram.")
	return agent, h.await("finished")
}

func TestTelegramObeysNoStranger(t *testing.T) {
	r, h := phoneRig(t, telegramHandset)
	agent := r.asking()
	message := h.await("make test")
	h.tapAs(strangersChat, message, allowOnce)
	h.write(strangersChat, "not now", message)
	h.write(strangersChat, "/list", phoneMessage{})
	h.update("message", fields{"text": "/list", "from": fields{"id": pairedChat}, "chat": fields{"id": -9, "type": "group"}})
	agent.goesOnAtKey()
	h.tap(message, deny)
	h.wantReplaced(message, "Done: denied.")
	agent.wantTyped("3")
	if strings.Count(r.log(), "ignored") != 1 || len(h.messages()) != 2 {
		t.Errorf("the phone got %+v, and the log is:\n%s", h.messages(), r.log())
	}
}

func TestTelegramReplyIsTheNextPromptOfItsConversationOnly(t *testing.T) {
	r, h := phoneRig(t, telegramHandset)
	agent, message := r.finishedOn(h)
	h.write(pairedChat, "for nobody", phoneMessage{})
	h.await("Nothing was sent.")
	agent.takePrompt()
	h.write(pairedChat, "mend <b> & $HOME", message)
	h.await("it has taken your prompt")
	if got := agent.prompts(); got != "mend <b> & $HOME \r" {
		t.Errorf("the agent got %q", got)
	}
	mentions(t, r.read(".local/state/agent-state/history.jsonl"), `"from":"telegram"`)

	agent.endTurn("Stop", "Mended.")
	r.wantState(agent.pane, "idle")
	r.write(agent.sessionFile(), strings.Replace(r.read(agent.sessionFile()), `"sessionId":"s`, `"sessionId":"other`, 1))
	agent.hook("SessionStart", fields{"source": "clear", "session_id": "other" + strings.TrimSpace(r.read(agent.dir+"/pid"))})
	wantText(t, "the conversation", "other", func() string { return r.conversation(agent.pane).ID })
	h.write(pairedChat, "and more", message)
	h.await("no longer in its pane")
	agent.wantTyped("")
}

func TestTelegramReplyToAnotherBotsMessageGoesNowhere(t *testing.T) {
	r, h := phoneRig(t, telegramHandset)
	agent, message := r.finishedOn(h)
	other := telegramHandset(t)
	r.pair(other)
	other.write(pairedChat, "go on", message)
	other.await("Nothing was sent.")
	agent.wantTyped("")
}

func TestTelegramReplyToADialogDeniesItWithThatReason(t *testing.T) {
	r, h := phoneRig(t, telegramHandset)
	agent := r.asking()
	message := h.await("make test")
	agent.onKey(1, "Interrupted")
	h.write(pairedChat, "not now", message)
	agent.do(drawBox("❯", ""))
	agent.status("idle", "")
	agent.takePrompt()
	h.wantReplaced(message, "denied, with your reason")
	if got, want := r.read(agent.dir+"/keys")+agent.prompts(), "3not now \r"; got != want {
		t.Errorf("the agent got %q, want %q", got, want)
	}
}

func TestTelegramServesTwoTmuxServersWithOneBot(t *testing.T) {
	first, h := phoneRig(t, telegramHandset)
	second := anotherRig(t)
	second.setenv("XDG_STATE_HOME=" + first.path(".local/state"))
	second.start(sourceLine())
	second.pair(h)
	t.Cleanup(func() { // the listener is the first's, and leaves only after both
		second.stop()
		first.stop()
	})
	one := first.asking()
	toOne := h.await("make test")
	two := second.claude()
	two.do("stty -icanon -echo -icrnl")
	two.prompt()
	two.asksNext("make install")
	toTwo := h.await("make install")

	first.tmux("set", "-p", "-t", one.pane, "@agent_label", "apple")
	second.tmux("set", "-p", "-t", two.pane, "@agent_label", "pear")
	one.goesOnAtKey()
	two.goesOnAtKey()
	h.tap(toTwo, deny)
	h.tap(toOne, allowOnce)
	h.wantReplaced(toOne, "allowed once")
	h.wantReplaced(toTwo, "denied")
	one.wantTyped("1")
	two.wantTyped("3")
	h.write(pairedChat, "/list", phoneMessage{})
	mentions(t, h.await("apple").text, "pear")
	eventually(t, "conflicts", 0, h.count(&h.conflicts))
}
