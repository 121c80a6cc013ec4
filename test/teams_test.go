package test

import (
	"strings"
	"testing"
)

func TestListSaysThatAShellRunsUntilItHasEnded(t *testing.T) {
	r := newRig(t)
	agent := r.claude()
	for _, status := range []string{"shell", "idle"} {
		agent.status(status, "")
		runs := status == "shell"
		if table := r.ok("agent-state", "list"); strings.Contains(table, "a shell still runs") != runs {
			t.Errorf("with the status %s:\n%s", status, table)
		}
		if got := r.listed("agents.0.shell_running"); (got == "true") != runs {
			t.Errorf("with the status %s, shell_running is %q", status, got)
		}
	}
}

func TestATeammateIsNotKeptForRestore(t *testing.T) {
	r := keptRig(t)
	teammate := r.newStandIn("claude")
	teammate.startIn(r.window(), teammate.commandLine("--agent-id", "mate@crew"))
	teammate.hook("UserPromptSubmit", fields{"session_id": secondID, "prompt": "Look around"})
	r.talk("api", firstID)
	if r.listed("agents.#") != "2" || strings.Contains(r.kept(), secondID) {
		t.Errorf("of %s agents these are kept:\n%s", r.listed("agents.#"), r.kept())
	}
}
