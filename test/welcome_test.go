package test

import (
	"os"
	"regexp"
	"testing"
)

func TestTheInstallerEndsWithTheAgentsTheKeysAndCommandsThatRun(t *testing.T) {
	r := bareRig(t)
	printed := r.install("--with-claude", "--with-codex")
	mentions(t, printed, "Hooked: Claude Code, Codex.", "prefix a to go to", "prefix A to open the board")
	demo := regexp.MustCompile(`(?m)^  (.* demo) `).FindStringSubmatch(printed)
	if demo == nil {
		t.Fatalf("no demo in:\n%s", printed)
	}
	mentions(t, r.ok("/bin/sh", "-c", "PATH=/usr/bin:/bin; "+demo[1]+" --help"), "each mark")

	r.write(".tmux.conf", "set -g @agent_key_next 'C-g' # mine\n# set -g @agent_key_next x\nset-option -g @agent_key_board off\n")
	printed = r.install()
	mentions(t, printed, "prefix C-g to go to")
	omits(t, printed, "open the board", "Hooked")

	r.startFromHome()
	r.tmux("set", "-g", "@agent_key_next", "c") // tmux's own, so it is not bound
	r.tmux("set", "-g", "@agent_key_board", "B")
	printed = r.install()
	mentions(t, printed, "prefix B to open the board")
	omits(t, printed, "to go to")
}

func TestOurKeysAreInTheListOfKeysUntilAnUninstall(t *testing.T) {
	r := bareRig(t)
	r.install()
	r.startFromHome()
	r.wantKeys("A=board a=next")
	r.tmux("set", "-g", "@agent_key_next", "N")
	r.wantKeys("A=board N=next")
	notes := r.tmux("list-keys", "-N")
	for _, note := range []string{`N +agent-state: go to the agent that waits`, `A +agent-state: open the board`} {
		if !regexp.MustCompile(note).MatchString(notes) {
			t.Errorf("%q is missing from:\n%s", note, notes)
		}
	}
	r.uninstall()
	r.wantKeys("")
	omits(t, r.tmux("list-keys", "-N"), "agent-state")
}

func TestAnUninstallsAdviceWorksWithoutOurPrograms(t *testing.T) {
	r := bareRig(t)
	r.moveHome("it's $a home")
	r.configure("")
	r.install("--with-claude")
	mentions(t, r.uninstall("--dry-run"), "--purge")
	printed := r.uninstall()
	omits(t, printed, "--purge")
	r.ok("/bin/sh", "-c", regexp.MustCompile(`(?m)^  rm .*`).FindString(printed))
	for _, folder := range []string{".config/agent-state", stateFolder} {
		if _, err := os.Stat(r.path(folder)); err == nil {
			t.Errorf("%s is still there after:\n%s", folder, printed)
		}
	}
}
