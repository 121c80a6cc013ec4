package test

import (
	"strings"
	"testing"
)

const emptyField = "Type something else"

// claudeQuestion has the mark on its first option, or else on the field.
func claudeQuestion(onField bool, field string) string {
	first, last := "❯", " "
	if onField {
		first, last = last, first
	}
	return "────────\n  Ask · Colour\n\n  Which colour?\n  " + first + " 1. Red\n  " + last + " 2. " + field + "\n\n  enter to select · esc to cancel\n"
}

func (r *rig) refusesText(pane, option, text, reason string) {
	r.t.Helper()
	r.run("agent-state", "reply", pane)
	if got := r.run("agent-state", "reply", pane, option, "--text", text); got.code != 1 || !strings.Contains(got.stderr, reason) {
		r.t.Errorf("reply %s --text %.20q: %+v, want exit 1 and %q", option, text, got, reason)
	}
}

func TestReplyAnswersInADialogsField(t *testing.T) {
	r := newRig(t)
	agent := r.asking()
	agent.show(claudeQuestion(false, emptyField))
	if got := r.ok("agent-state", "reply", agent.pane); !strings.Contains(got, "2. Type something else  (takes text)\n") {
		t.Errorf("listed:\n%s", got)
	}
	agent.onKey(3, claudeQuestion(true, emptyField))
	agent.onKey(len("dark green"), claudeQuestion(true, "dark\n       green"))
	agent.onKey(1, "Answered")
	r.ok("agent-state", "reply", agent.pane, "2", "--text", "dark\x1bgreen\n")
	agent.wantTyped("\x1b[Bdark green\r")
}

func TestReplyAnswersInAFieldThatScrolls(t *testing.T) {
	r := newRig(t)
	agent := r.asking()
	agent.show(claudeQuestion(true, emptyField))
	r.ok("agent-state", "reply", agent.pane)
	agent.onKey(len("dark green"), claudeQuestion(true, "green"))
	agent.onKey(1, "Answered")
	r.ok("agent-state", "reply", agent.pane, "2", "--text", "dark green")
	agent.wantTyped("dark green\r")
}

func TestReplyPastesOnlyOnceTheMarkIsOnTheField(t *testing.T) {
	r := newRig(t)
	agent := r.asking()
	agent.show(claudeQuestion(false, emptyField))
	r.refusesText(agent.pane, "2", "green", "did not move")
	agent.wantTyped("\x1b[B")
}

func TestReplyPressesNoEnterUnlessTheTextIsInTheField(t *testing.T) {
	t.Parallel()
	for name, afterPaste := range map[string]string{
		"the text is lost": claudeQuestion(true, emptyField),
		"a part shows":     claudeQuestion(true, "Ty"),
		"the mark moved":   claudeQuestion(false, "Type"),
		"another question": strings.Replace(claudeQuestion(true, "Type"), "colour", "shade", 1),
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			agent := r.asking()
			agent.show(claudeQuestion(true, emptyField))
			agent.onKey(len("Type"), afterPaste)
			r.refusesText(agent.pane, "2", "Type", "Enter was not pressed")
			agent.wantTyped("Type")
		})
	}
}

func TestReplyChoosesNothingIfTheTextCannotBeSent(t *testing.T) {
	r := newRig(t)
	agent := r.asking()
	r.refusesText(agent.pane, "3", "", "no answer was sent")
	r.refusesText(agent.pane, "4", "why", "no option 4")

	agent.show(claudeQuestion(true, emptyField))
	r.refusesReply(agent.pane, "2", "takes text")
	r.refusesText(agent.pane, "2", " ", "empty")
	r.refusesText(agent.pane, "2", "one\ntwo", "only one line")
	r.refusesText(agent.pane, "2", strings.Repeat("x", 501), "at most 500")
	r.tmux("copy-mode", "-t", agent.pane)
	r.refusesText(agent.pane, "2", "green", "copy mode")
	r.tmux("send-keys", "-t", agent.pane, "-X", "cancel")
	agent.wantTyped("")
}

func TestReplySaysSoIfOnlyTheChoiceWentThrough(t *testing.T) {
	r := newRig(t)
	agent := r.asking()
	agent.onKey(1, claudeDialog("make install"))
	r.refusesText(agent.pane, "3", "not now", "option 3 was chosen, but the text did not go through")
	agent.wantTyped("3")
}

func TestReplyDeniesAndThenSendsTheReason(t *testing.T) {
	r := newRig(t)
	agent := r.asking()
	agent.onKey(1, "Interrupted")
	replied := r.meanwhile("reply", agent.pane, "3", "--text", "not now")
	agent.do(drawBox("❯", ""))
	agent.status("idle", "")
	agent.takePrompt()
	r.exits(0, "3. No\nSent your text", replied())
	if got, want := r.read(agent.dir+"/keys")+agent.prompts(), "3not now \r"; got != want {
		t.Errorf("the agent got %q, want %q", got, want)
	}
}
