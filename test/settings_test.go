package test

import "testing"

const configFile = ".config/agent-state/config.toml"

func TestConfigSetKeepsCommentsAndRefusesWhatWouldNotLoad(t *testing.T) {
	r := bareRig(t)
	mentions(t, r.ok("agent-state", "config"), "# "+r.path(configFile), "discover = true")
	r.ok("agent-state", "config", "set", "discover", "false")
	r.wantFile(configFile, "discover = false\n")

	r.configure("# mine\r\n[sound]\r\nenabled = true # loud\r\n")
	r.ok("agent-state", "config", "set", "sound.enabled", "false")
	const edited = "# mine\r\n[sound]\r\nenabled = false # loud\r\n"
	mentions(t, r.ok("agent-state", "config"), "enabled = false")
	mentions(t, r.refused("config", "set", "sound.enabled", "maybe"), "must be true or false")
	mentions(t, r.refused("config", "set", "sound.enabled", "true\ndiscover = false"), "must be true or false")
	mentions(t, r.refused("config", "set", "sond", "1"), "unknown key", "sound.enabled")
	r.wantFile(configFile, edited)

	r.configure("\n[sound\n")
	mentions(t, r.refused("config", "set", "discover", "false"), "left untouched: line 2")
	r.wantFile(configFile, "\n[sound\n")
}

func TestAMistypedValueCostsNoOtherSetting(t *testing.T) {
	r := bareRig(t)
	r.configure("history = [\n1]\ndiscover = false\n[sound]\nenabled = 'no'\n")
	mentions(t, r.refused("config"), "discover = false", "config.toml:1: history must be true or false", "config.toml:5: sound.enabled must be")
}

func TestHelpVersionAndCompletions(t *testing.T) {
	r := bareRig(t)
	mentions(t, r.ok("agent-state"), "Examples:", "doctor")
	mentions(t, r.ok("agent-state", "--version"), "agent-state version ")
	mentions(t, r.refused("install", "--with-nobody"), "agent-state install --help")
	for _, shell := range []string{"bash", "zsh", "fish"} {
		mentions(t, r.ok("agent-state", "completion", shell), "# "+shell+" completion", "agent-state")
	}
	mentions(t, r.ok("agent-state", "__complete", "config", "set", ""), "sound.enabled")
}

func TestConfigSetTakesEachKindOfValueAndShowsNoSecret(t *testing.T) {
	r := bareRig(t)
	for _, setting := range [][2]string{
		{"sound.volume", "0.5"}, {"sound.blocked", "~/it's #1.wav"}, {"sound.player", "mpv --quiet"},
		{"alerts.remind_after", `["30s", "2m"]`}, {"alerts.ntfy_token", "12345"},
	} {
		r.ok("agent-state", "config", "set", setting[0], setting[1])
	}
	shown := r.ok("agent-state", "config")
	mentions(t, shown, "volume = 0.5", `"~/it's #1.wav"`, "['mpv', '--quiet']", "['30s', '2m']", "ntfy_token is set")
	omits(t, shown, "12345")
	mentions(t, r.refused("config", "set", "sound.volume", "-1"), "from 0 to 1")
	omits(t, r.refused("config", "set", "sound.volume", "0,5"), "quotes", "file")
	mentions(t, r.run("agent-state", "config", "set", "sound.idle", "ping.wav").stderr, r.path(".config/agent-state/ping.wav")+": there is no such file")
}

func TestASettingThatHadNoEffectIsSaidUnasked(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ config, words string }{
		"misplaced": {"[alerts]\nhistory = false\n", `config.toml:2: unknown key "alerts.history"; move history above`},
		"twice":     {"history = false\n[alerts]\n[alerts]\n", "config.toml:3: table alerts already exists"},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			r.configure("history = true\n")
			r.ok("agent-state", "config", "set", "discover", "true") // these are now the last good settings
			r.configure(c.config)
			r.report("%0", "working")
			mentions(t, r.run("agent-state", "list").stderr, c.words)
			omits(t, r.run("agent-state", "__complete", "").stderr, "config.toml")
			r.attach("main")
			eventually(t, "notices", 1, r.timesShown(c.words))
			r.alerts("blocked", "sent at")
			steadily(t, "notices", 1, r.timesShown(c.words))
			if r.read(historyFile) != "" {
				t.Errorf("the history has %s", r.read(historyFile))
			}
		})
	}
}

func TestAMistakeIsSaidWithNoAgentRunning(t *testing.T) {
	r := newRig(t)
	r.configure("bogus = 1\n")
	r.attach("main")
	eventually(t, "notices", 1, r.timesShown(`unknown key "bogus"`))
}
