package test

import (
	"strings"
	"testing"
)

func TestSearchLeadsToThePaneThatHasTheWords(t *testing.T) {
	r := newRig(t)
	want := func(text string, words ...string) {
		t.Helper()
		if got := r.ok("agent-state", append([]string{"search"}, words...)...); !strings.Contains(got, text) {
			t.Errorf("search %q printed %q, without %q", words, got, text)
		}
	}
	want("No agents to search", "word")
	want(`{"matches":[]}`, "word", "--format", "json")

	talks, broken := r.window(), r.window()
	r.converse(talks, "one", r.write("chat.jsonl", chatLine("1", "user", "Plan the Migration")+chatLine("2", "gemini", "Yes")))
	r.converse(broken, "two", r.path("."))
	want("agent-state focus '"+talks+"'\n  Plan the Migration", "yes", "migration")
	want(`{"matches":[{"pane":"`+talks+`"`, "migration", "--format", "json")
	want(`it is not a file"}]}`, "migration", "--format", "json")
	want("No match", "timestamp")

	script := r.window("echo on the Screen; exec sleep 600")
	r.report(script, "working")
	wantText(t, "a match on the screen", "agent-state focus '"+script+"'\n  on the Screen", func() string {
		return r.ok("agent-state", "search", "screen")
	})
}
