package test

import (
	"os"
	"testing"

	"tmux-agent-state/adapters"
	"tmux-agent-state/core/plumbing/config"
)

func TestFoundHooksOnlyWhatIsThereAndDoctorNoticesALaterAgent(t *testing.T) {
	r := bareRig(t)
	r.script("codex", "")
	r.write(".claude/history.jsonl", "")
	printed := r.install("--found", "--with-ollama")
	mentions(t, printed, ".codex/hooks.json", ".claude/settings.json", "gemini", "not found", "ollama run needs none")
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

func TestEveryAgentsFilesComeBackByteForByte(t *testing.T) {
	t.Parallel()
	for name, shared := range map[string]bool{"own folders": false, "pi and OMP in one folder": true} {
		t.Run(name, func(t *testing.T) {
			r := bareRig(t)
			if shared {
				r.setenv("PI_CODING_AGENT_DIR=" + r.path("both"))
				r.write("both/extensions/mine.js", "// mine\n")
				omits(t, r.install("--found", "--dry-run"), "agent-state-omp.js")
			}
			r.write(".qwen/settings.json", "\ufeff{\r\n\t\"ui\": {}\r\n}")
			r.write(".copilot/settings.json", "{}")
			before := r.homeFiles()
			var flags []string
			for _, agent := range adapters.Load(config.Config{}) {
				flags = append(flags, "--with-"+agent.Name)
			}
			mentions(t, r.install(flags...), "Cline needs none", ".qwen/settings.json", "hooks/agent-state.json", "kilo/plugins", "agent-state-omp.js")
			if r.uninstall("--with-omp"); shared {
				mentions(t, r.read("both/extensions/agent-state.js"), "agent-hook-pi")
			}
			r.uninstall("--purge")
			r.wantHomeFiles(before)
		})
	}
}

func TestDoctorCallsAnAgentUntested(t *testing.T) {
	r := bareRig(t)
	r.script("aider", "")
	report := r.run("agent-state", "doctor").stdout
	mentions(t, report, "aider", "untested")
	omits(t, report, "goose", "kilo")
}
