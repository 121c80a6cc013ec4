package test

import (
	"os"
	"testing"
)

func TestFoundHooksOnlyWhatIsThereAndDoctorNoticesALaterAgent(t *testing.T) {
	r := bareRig(t)
	r.script("codex", "")
	r.write(".claude/history.jsonl", "")
	printed := r.install("--found", "--with-ollama")
	mentions(t, printed, ".codex/hooks.json", ".claude/settings.json", "gemini", "not found", "ollama needs none")
	omits(t, printed, "npm install", "Gemini CLI runs no hook")
	for _, folder := range []string{".gemini", ".pi", ".config/opencode"} {
		if _, err := os.Stat(r.path(folder)); err == nil {
			t.Errorf("%s was made", folder)
		}
	}
	omits(t, r.run("agent-state", "doctor").stdout, "--with-gemini")
	r.script("gemini", "")
	mentions(t, r.run("agent-state", "doctor").stdout, "install --with-gemini")
}

func TestOneAgentIsUnhookedAndTheRestStays(t *testing.T) {
	const settings, own = ".claude/settings.json", "\ufeff{\r\n\t\"theme\": \"dark\"\r\n}\r\n"
	r := bareRig(t)
	r.write(settings, own)
	before := r.homeFiles()
	r.install("--with-claude", "--with-codex", "--with-pi")
	codex := r.read(".codex/hooks.json")
	r.uninstall("--with-claude", "--with-pi", "--dry-run")
	mentions(t, r.read(settings), "agent-hook-claude")
	r.uninstall("--with-claude", "--with-pi")
	r.wantFile(settings, own)
	r.wantFile(".codex/hooks.json", codex)
	if _, err := os.Stat(r.path(".pi")); err == nil {
		t.Error("pi's folder, which the install made, is left")
	}
	mentions(t, r.uninstall("--with-pi"), "no hook of ours")
	mentions(t, r.refused("uninstall", "--with-codex", "--purge"), "one of the two")
	r.uninstall("--purge")
	r.wantHomeFiles(before)
}
