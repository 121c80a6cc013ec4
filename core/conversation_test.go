package core

import "testing"

func TestALeftConversationIsNotTakenUpAgainFromTheCommandLine(t *testing.T) {
	owner := ProcessID{PID: 7}
	var pane Pane
	pane.State, pane.Agent, pane.Source, pane.Owner = Idle, "codex", FromAgent, owner
	pane.Conversation = Conversation{ID: "a", Title: "Mend it"}
	seen := Observation{Agent: "codex", Process: owner, Start: Conversation{ID: "a"}}
	for _, id := range []string{NoConversation, ""} {
		seen.Conversation.ID = id
		pane.Record = Reconcile(pane, seen, Clock{}).After
		if got := pane.Conversation; got != (Conversation{Left: true}) {
			t.Fatalf("after the id %q: %+v", id, got)
		}
	}
	if got := pane.Conversation.With(Conversation{ID: "b"}); got != (Conversation{ID: "b"}) {
		t.Errorf("in the next conversation: %+v", got)
	}
}
