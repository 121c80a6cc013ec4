package test

import (
	"regexp"
	"runtime"
	"testing"
)

// unguard gives an agent's file the commands that release 678b19a wrote.
func (r *rig) unguard(path string) {
	command := regexp.MustCompile(`"command": ".*(\\"\$HOME[^"]*").*"`)
	r.write(path, command.ReplaceAllString(r.read(path), `"command": "test ! -x $1 || exec $1"`))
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

func TestAnInstallReplacesAnyCommandOfOurs(t *testing.T) {
	r := bareRig(t)
	r.install("--with-claude", "--with-codex")
	for _, path := range []string{claudeSettings, codexHooks} {
		guarded := r.read(path)
		r.unguard(path)
		r.install("--with-claude", "--with-codex")
		r.wantFile(path, guarded)
	}
}
