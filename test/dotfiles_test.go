package test

import (
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestInstallThenUninstallGivesTheSameBytes(t *testing.T) {
	r := bareRig(t)
	for _, form := range [][2]string{
		{`{"z":1,"a":{"b":[1.0,2]}}`, "set -g mouse on"},
		{"{\n\t\"z\": 1,\n\t\"hooks\": {\n\t\t\"Stop\": [ ]\n\t}\n}\n", "\tset -g mouse on\n\n"},
		{"\xef\xbb\xbf{\r\n    \"hooks\": {}\r\n}", "\xef\xbb\xbfset -g mouse on\r\n"},
		{"", ""},
	} {
		files := map[string]string{claudeSettings: form[0], codexHooks: form[0], ".gemini/settings.json": form[0], ".tmux.conf": form[1]}
		for path, text := range files {
			r.write(path, text)
		}
		before := r.homeFiles()
		r.install("--all")
		mentions(t, r.hookCommands(claudeSettings)["Stop"][0], `"$HOME/`+installedBin+`/agent-hook-claude"`)
		installed := r.homeFiles()
		omits(t, r.install("--all"), "edited", "created")
		r.wantHomeFiles(installed)
		r.uninstall("--purge")
		r.wantHomeFiles(before)
	}
}

func TestAFileThatCannotBeEditedSafelyIsLeftAlone(t *testing.T) {
	r := bareRig(t)
	for text, cause := range map[string]string{
		"{\n  \"model\": \"x\",\n}":                 "line 2: JSON allows no comma",
		"{\n  // mine\n  \"model\": \"x\"\n}":       "line 2: it has comments",
		"{\n  \"permissions\": {\"allow\": [\"Bash": "line 2: it is not valid JSON",
		"{\n  \"hooks\": []\n}":                     `line 2: "hooks" must be an object`,
		"{}" + strings.Repeat(" ", 16<<20):          "it is over 16 MiB",
	} {
		path := r.write(claudeSettings, text)
		_ = os.Remove(r.path(codexHooks))
		mentions(t, r.refusedInstall("--with-claude", "--with-codex"), path+": "+cause, `"Stop": [{"hooks":[{"type":"command"`)
		r.wantFile(path, text)
		mentions(t, r.read(codexHooks), "agent-hook-codex")
	}
}

func TestUninstallLeavesABrokenFileAloneAndGoesOn(t *testing.T) {
	r := bareRig(t)
	r.install("--with-claude", "--with-codex")
	broken := r.read(claudeSettings) + ","
	path := r.write(claudeSettings, broken)
	r.write(".gemini/settings.json", "{ never hooked")
	printed := r.refused("uninstall")
	mentions(t, printed, path+": line ")
	omits(t, printed, ".gemini")
	r.wantFile(path, broken)
	r.wantFile(codexHooks, "")
}

func TestTheFirstEditLeavesAPrivateBackup(t *testing.T) {
	r := bareRig(t)
	r.write(claudeSettings, `{"env": {"KEY": "made-up"}}`)
	mentions(t, r.install("--with-claude"), r.path(".local/state/agent-state/backups"))
	backups, _ := filepath.Glob(r.path(".local/state/agent-state/backups/*settings.json"))
	if len(backups) != 1 || r.homeFiles()[backups[0]] != `-rw-------{"env": {"KEY": "made-up"}}` {
		t.Errorf("backups: %q", backups)
	}
}

func TestLinksAndModesAreKept(t *testing.T) {
	r := bareRig(t)
	target := r.write("dotfiles/claude.json", "{}\n")
	must(t, os.Chmod(target, 0o640))
	must(t, os.Mkdir(r.path(".claude"), 0o700))
	must(t, os.Symlink("../dotfiles/claude.json", r.path(claudeSettings)))
	must(t, os.Link(r.write("dotfiles/tmux.conf", "set -g mouse on\n"), r.path(".tmux.conf")))
	before := r.homeFiles()
	r.install("--with-claude")
	mentions(t, r.homeFiles()[target], "-rw-r-----", "agent-hook-claude")
	mentions(t, r.read("dotfiles/tmux.conf"), "agents.conf")
	r.uninstall("--purge")
	r.wantHomeFiles(before)
}

func TestOnlyOurOwnCommandsAreReplacedOrRemoved(t *testing.T) {
	r := bareRig(t)
	neighbours := []string{
		"~/bin/agent-hook-claude", "~/my-agent-state/bin/agent-hook-claude", "~/" + installedBin + "/agent-hook-claude-mine",
		"say done; ~/" + installedBin + "/agent-hook-claude", "true",
	}
	group := func(commands ...string) []fields {
		var hooks []fields
		for _, command := range commands {
			hooks = append(hooks, fields{"type": "command", "command": command})
		}
		return []fields{{"hooks": hooks}}
	}
	older := []string{"'/old home/" + installedBin + "/agent-hook-claude' || true", "exec /opt/agent-state/bin/agent-hook-claude"}
	text, err := json.Marshal(fields{"hooks": fields{"Stop": group(slices.Concat(older, neighbours)...), "Interrupt": group(older[0])}})
	must(t, err)
	r.write(claudeSettings, string(text))

	r.install("--with-claude")
	hooks := r.hookCommands(claudeSettings)
	if want := slices.Concat(hooks["SessionEnd"], neighbours); !slices.Equal(hooks["Stop"], want) || hooks["Interrupt"] != nil {
		t.Errorf("after install: %q", hooks)
	}
	r.uninstall()
	if hooks := r.hookCommands(claudeSettings); !slices.Equal(hooks["Stop"], neighbours) || len(hooks) != 1 {
		t.Errorf("after uninstall: %q", hooks)
	}
}

func TestWhatTheUserChangedMeanwhileStays(t *testing.T) {
	r := bareRig(t)
	r.write(claudeSettings, `{"model":"a"}`)
	r.install("--with-claude", "--with-codex")
	r.write(claudeSettings, strings.NewReplacer(`"a"`, `"b"`, `"Stop":[{"hooks":[`, `"Stop":[{"hooks":[{"command":"mine"},`).Replace(r.read(claudeSettings)))
	r.write(codexHooks, strings.Replace(r.read(codexHooks), "{", "{\n  \"mine\": 1,", 1))
	r.write(".tmux.conf", r.read(".tmux.conf")+"set -g mouse on\n")
	r.uninstall()
	r.wantFile(claudeSettings, `{"model":"b","hooks":{"Stop":[{"hooks":[{"command":"mine"}]}]}}`)
	r.wantFile(codexHooks, "{\n  \"mine\": 1\n}\n")
	r.wantFile(".tmux.conf", "set -g mouse on\n")
}

func TestCodexConfigTomlIsNeverEdited(t *testing.T) {
	r := bareRig(t)
	const config = "features = { hooks = true }"
	r.write(".codex/config.toml", config)
	mentions(t, r.install("--with-codex"), "Hooks need review")
	r.wantFile(".codex/config.toml", config)
	omits(t, r.read(codexHooks), "codex_hooks")
}

func TestAReadOnlyFileIsNamedOnceWithASnippet(t *testing.T) {
	r := bareRig(t)
	stored := r.write(r.root+"/store/settings.json", "{}\n")
	must(t, os.Chmod(stored, 0o444))
	must(t, os.Mkdir(r.path(".claude"), 0o755))
	must(t, os.Symlink(stored, r.path(claudeSettings)))
	printed := r.refusedInstall("--with-claude")
	if strings.Count(printed, "read-only") != 1 {
		t.Errorf("want one warning in:\n%s", printed)
	}
	mentions(t, printed, r.path(claudeSettings)+": it is a link to "+stored)
	r.wantFile(claudeSettings, "{}\n")

	// With the snippet in it, the same file is accepted.
	must(t, os.Remove(stored))
	must(t, os.Chmod(r.write(stored, printed[strings.Index(printed, "\n{\n"):strings.Index(printed, "\n}\n")+3]), 0o444))
	mentions(t, r.install("--with-claude"), "unchanged  "+r.path(claudeSettings))
}

func TestAPluginFileThatIsNotOursStays(t *testing.T) {
	r := bareRig(t)
	path := r.write(".pi/agent/extensions/agent-state.js", "// mine\n")
	mentions(t, r.refusedInstall("--with-pi"), path+": it is not ours")
	r.uninstall()
	r.wantFile(path, "// mine\n")
}

func TestADryRunShowsTheDiffAndChangesNothing(t *testing.T) {
	r := bareRig(t)
	r.write(claudeSettings, "{\n  \"model\": \"x\"\n}\n")
	r.start("")
	before := r.homeFiles()
	mentions(t, r.install("--all", "--dry-run"), "-  \"model\": \"x\"\n+  \"model\": \"x\",\n+  \"hooks\": {", "+source-file")
	r.wantHomeFiles(before)
	r.want("%0", "#{@agent_home}", "")

	r.stop()
	r.install("--all")
	before = r.homeFiles()
	mentions(t, r.uninstall("--dry-run", "--purge"), "-source-file")
	r.wantHomeFiles(before)
}

func TestOnlyChosenAgentsGetHooksAndOnlyEventsThatTheyKnow(t *testing.T) {
	r := bareRig(t)
	omits(t, r.install(), ".claude", ".codex")
	r.install("--with-claude")
	omits(t, strings.Join(slices.Collect(maps.Keys(r.homeFiles())), "\n"), ".codex", ".gemini", ".pi", "opencode/")
	// Claude Code 2.1.286 starts without a warning with these.
	known := strings.Fields("SessionStart SessionEnd UserPromptSubmit PreToolUse PermissionRequest PostToolUse PostToolUseFailure Elicitation ElicitationResult Notification Stop StopFailure")
	for event := range r.hookCommands(claudeSettings) {
		if !slices.Contains(known, event) {
			t.Errorf("an older Claude Code may not know %s", event)
		}
	}
}

func TestTheLineGoesInTheConfigThatTmuxReads(t *testing.T) {
	r := bareRig(t)
	r.setenv("XDG_CONFIG_HOME=" + r.path("xdg"))
	for _, path := range []string{".tmux.conf", "xdg/tmux/tmux.conf", ".config/tmux/tmux.conf"} {
		r.write(path, "set -g mouse \\\non")
		omits(t, r.install(), "created")
		r.start()
		r.want("%0", "#{@agent_home} #{mouse}", r.path(".local/share/agent-state")+" 1")
		r.stop()
		must(t, os.Remove(r.path(path)))
	}
}

func TestAConfigThatShReadsTooIsNotBroken(t *testing.T) {
	r := bareRig(t)
	const both = "# : << 'EOF'\nset -g mouse on\n# EOF\n# echo ran\n"
	r.write(".tmux.conf", both)
	local := r.write(".tmux.conf.local", both)
	r.install()
	r.wantFile(".tmux.conf", both)
	mentions(t, r.read(local), "agents.conf")
	if got := r.run("sh", "-c", `cut -c3- "$0" | sh`, local); got != (result{stdout: "ran\n"}) {
		t.Errorf("sh gave %+v", got)
	}
}

func TestOnlyALineThatLoadsTheInstalledFileStandsForOurs(t *testing.T) {
	r := bareRig(t)
	for conf, loads := range map[string]bool{
		"source ~/.local/share/agent-state/agents.conf\n":                                true,
		`if "true" "source-file -q '$HOME/.local/share/agent-state/agents.conf'"` + "\n": true,
		"source-file -q ~/old/agent-state/agents.conf\n":                                 false,
		"bind R source-file ~/.local/share/agent-state/agents.conf\n":                    false,
	} {
		path := r.write(".tmux.conf", conf)
		r.install()
		added, told := r.read(path) != conf, strings.Contains(r.uninstall(), "Take your own line")
		if added == loads || told != loads {
			t.Errorf("with %q our line was added: %v, and the uninstall told of theirs: %v", conf, added, told)
		}
		r.wantFile(path, conf)
	}
}

func TestAFileWithTwoNamesGetsItsBytesBack(t *testing.T) {
	r := bareRig(t)
	conf := r.write(".config/tmux/tmux.conf", "set -g mouse on")
	must(t, os.Symlink(conf, r.path(".tmux.conf")))
	r.install()
	r.uninstall()
	r.wantFile(conf, "set -g mouse on")
}
