package test

import (
	"os"
	"regexp"
	"runtime"
	"testing"
)

// unguard gives an agent's file the commands that release 678b19a wrote, and returns its text.
func (r *rig) unguard(path string) string {
	command := regexp.MustCompile(`"command": ".*(\\"\$HOME[^"]*").*"`)
	return r.read(r.write(path, command.ReplaceAllString(r.read(path), `"command": "test ! -x $1 || exec $1"`)))
}

func TestAHookIsSilentWhereGoCannotStart(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux enforces ulimit -v")
	}
	r := bareRig(t)
	r.install("--all")
	for path, event := range map[string]string{claudeSettings: "Stop", codexHooks: "Stop", ".gemini/settings.json": "AfterAgent"} {
		for _, shell := range []string{"sh", "bash"} {
			if got := r.runWith("{}", shell, "-c", "ulimit -v 500000; "+r.hookCommands(path)[event][0]); got != (result{}) {
				t.Errorf("%s, in %s: exit %d\n%.200s", path, shell, got.code, got.stdout+got.stderr)
			}
		}
	}
}

func TestAnUnguardedCommandIsReplacedOnlyWhereThatCostsNothing(t *testing.T) {
	r := bareRig(t)
	r.install("--with-claude", "--with-codex")
	r.startFromHome()
	guarded, claude, codex := r.read(claudeSettings), r.unguard(claudeSettings), r.unguard(codexHooks)
	r.wantFailures()
	r.wantState(r.promptClaude(claudeSettings), "working")
	r.install("--with-claude", "--with-codex")
	r.wantFile(claudeSettings, guarded)
	r.wantFile(codexHooks, codex)

	for text, mode := range map[string]os.FileMode{"// mine\n" + claude: 0o644, claude: 0o444} {
		must(t, os.Remove(r.path(claudeSettings)))
		must(t, os.Chmod(r.write(claudeSettings, text), mode))
		mentions(t, r.install("--with-claude"), "unchanged  "+r.path(claudeSettings))
		r.wantFile(claudeSettings, text)
	}
}
