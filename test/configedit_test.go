package test

import (
	"os"
	"strings"
	"testing"
)

func TestConfigSetWritesBesideTheSamplesLineAndThroughALink(t *testing.T) {
	r := bareRig(t)
	sample := "\ufeff" + strings.ReplaceAll(r.run("agent-state", "config", "sample").stdout, "\n", "\r\n")
	r.configure("")
	must(t, os.Remove(r.path(configFile)))
	must(t, os.Symlink(r.write("dotfiles/config.toml", sample), r.path(configFile)))
	r.ok("agent-state", "config", "set", "history", "false")
	r.ok("agent-state", "config", "set", "auto.after", "1h")
	r.wantFile("dotfiles/config.toml", strings.NewReplacer("#history", "history = false\r\n#history", "#after", "after = '1h'\r\n#after").Replace(sample))
	r.ok("agent-state", "config", "unset", "history")
	r.ok("agent-state", "config", "unset", "auto.after")
	r.wantFile("dotfiles/config.toml", sample)
}

func TestConfigGetPrintsACommandAsItWasSet(t *testing.T) {
	const command = `["sh","-c","a && b >c"]`
	r := bareRig(t)
	r.ok("agent-state", "config", "set", "alerts.command", command)
	if got := r.ok("agent-state", "config", "get", "alerts.command"); got != command {
		t.Errorf("got %s", got)
	}
}

func TestConfigNamesTheFaultThatMatters(t *testing.T) {
	r := bareRig(t)
	r.configure("sound = { volume = 0.5 }\nbogus = 1\n")
	mentions(t, r.refused("config", "unset", "sound.volume"), "inside braces")
	for _, args := range [][]string{{"config", "get", "history"}, {"config", "set", "history", "true"}, {"config", "unset", "history"}} {
		if got := r.run("agent-state", args...); got.code != 0 || !strings.Contains(got.stderr, `unknown key "bogus"`) {
			t.Errorf("%q: %+v", args, got)
		}
	}
	r.configure("history = true\nhistory = false\n")
	mentions(t, r.refused("config", "unset", "history"), "left untouched: line 2")
}

func TestAnUnknownLanguageIsAFaultOfTheConfig(t *testing.T) {
	r := bareRig(t)
	mentions(t, r.refused("config", "set", "lang", `"fr"`), `unknown language "fr"`)
	r.ok("agent-state", "config", "set", "lang", `"zh-Hant"`)
	r.script("editor", `echo "lang = 'fr'" >"$1"`)
	r.setenv("EDITOR=editor")
	mentions(t, r.refused("config", "edit"), `config.toml: unknown language "fr"`)
	mentions(t, r.run("agent-state", "doctor").stdout, `config.toml: unknown language "fr"`)
}
