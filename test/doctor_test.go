package test

import (
	"encoding/json"
	"os"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"tmux-agent-state/adapters"
	"tmux-agent-state/core/plumbing/config"
)

type diagnosis struct {
	OK     bool
	Checks []struct{ Name, Status, Detail, Fix string }
	Agents []struct {
		Name              string
		Installed, Hooked bool
		Trusted           *bool
		LastReport        *string `json:"last_report"`
	}
}

// doctor returns the report, and each failure as "name: detail; fix".
func (r *rig) doctor() (report diagnosis, failures string) {
	r.t.Helper()
	got := r.run("agent-state", "doctor", "--json")
	must(r.t, json.Unmarshal([]byte(got.stdout), &report))
	for _, check := range report.Checks {
		if check.Status != "ok" && check.Fix == "" {
			r.t.Errorf("no fix for %+v", check)
		}
		if check.Status == "fail" {
			failures += check.Name + ": " + check.Detail + "; " + check.Fix + "\n"
		}
	}
	if report.OK != (failures == "") || report.OK != (got.code == 0) {
		r.t.Errorf("ok is %v and the exit status %d, with the failures %q", report.OK, got.code, failures)
	}
	return report, failures
}

// warnings returns each of doctor's warnings as "name: detail; fix".
func (r *rig) warnings() (text string) {
	r.t.Helper()
	report, _ := r.doctor()
	for _, check := range report.Checks {
		if check.Status == "warn" {
			text += check.Name + ": " + check.Detail + "; " + check.Fix + "\n"
		}
	}
	return text
}

func (r *rig) wantFailures(parts ...string) {
	r.t.Helper()
	_, failures := r.doctor()
	mentions(r.t, failures, parts...)
	if len(parts) == 0 && failures != "" {
		r.t.Errorf("doctor found:\n%s", failures)
	}
}

func TestDoctorChangesNothingAndFollowsAnInstall(t *testing.T) {
	r := bareRig(t)
	r.script("claude", "")
	r.startFromHome()
	before := r.homeFiles()
	r.wantFailures("programs: not installed", "does not load agents.conf", "has not read agents.conf")
	r.wantHomeFiles(before)

	r.install("--with-claude")
	r.wantFailures()
	mentions(t, r.ok("agent-state", "doctor"), "installed, hooked in "+r.path(claudeSettings)+", no report yet")
	r.wantState(r.promptClaude(claudeSettings), "working")
	printed := r.ok("agent-state", "doctor")
	mentions(t, printed, "last reported")
	omits(t, printed, "\x1b")
}

func TestDoctorUsesColourOnATerminalUnlessAskedNotTo(t *testing.T) {
	r := newRig(t)
	for variable, colored := range map[string]bool{"NO_COLOR=": true, "NO_COLOR=1": false} {
		pane := r.window(variable + " agent-state doctor; echo ended; cat")
		screen := func() string { return r.tmux("capture-pane", "-ep", "-S", "-", "-t", pane) }
		eventually(t, "doctor ended", true, func() bool { return strings.Contains(screen(), "ended") })
		if strings.Contains(screen(), "\x1b[") != colored {
			t.Errorf("with %s:\n%q", variable, screen())
		}
	}
}

func TestDoctorFindsEachFault(t *testing.T) {
	r := bareRig(t)
	r.install("--with-claude")
	r.startFromHome()
	hooked := r.read(claudeSettings)
	for text, want := range map[string]string{
		strings.Replace(hooked, `"Stop"`, `"Stopped"`, 1):            "out of date; agent-state install --with-claude",
		strings.Replace(hooked, "{", `{"disableAllHooks": true,`, 1): "remove disableAllHooks = true",
		strings.Replace(hooked, `"hooks"`, "hooks", 1):               "settings.json: line 2: it is not valid JSON",
	} {
		r.write(claudeSettings, text)
		r.wantFailures(want)
	}

	r.configure("discover = 'no'\n\n[sound]\nenabeld = true\nplayer = 'nowhere'\nidle = '~/gone.wav'\n")
	r.tmux("set-hook", "-g", "after-set-option", "")
	r.tmux("set", "-gu", "status-format")
	r.tmux("new-session", "-d", "-s", "own", ";", "set", "-t", "own", "status-format[0]", "#{E:@agent_mark}#{W:#I}")
	r.wantFailures("config.toml:1: discover must be true or false", `config.toml:4: unknown key "sound.enabeld"`,
		`sound.player names "nowhere"`, r.path("gone.wav")+": there is no such file; mend sound.idle",
		"missing: after-set-option[77]", `"main" draws its tabs without the mark`, `"own" has a status-format of its own`)

	r.runWith("{broken", "agent-hook-claude")
	mentions(t, r.refused("doctor"), "claude hook: ")

	r.script("../old/tmux", "echo tmux 3.1c")
	r.setenv("PATH=" + r.root + "/old:" + built + "/bin")
	r.wantFailures("3.1c is too old")
}

func TestDoctorTellsInstalledFromTrusted(t *testing.T) {
	r := bareRig(t)
	r.script("codex", "")
	r.install("--with-codex")
	r.wantFailures()
	mentions(t, r.warnings(), "installed, hooked in "+r.path(codexHooks)+", not trusted", "Trust all and continue")

	trust := strings.ReplaceAll(r.read(checkout+"/test/testdata/codex-trust.toml"), "/home/user", r.home)
	r.write(".codex/config.toml", strings.Replace(trust, "trusted_hash", "enabled = false\ntrusted_hash", 1))
	r.wantFailures("switched off")

	r.unguard(codexHooks) // the real Codex wrote its hashes for these commands
	r.write(".codex/config.toml", trust)
	r.wantFailures(codexHooks + ", trusted")
	r.write(codexHooks, strings.Replace(r.read(codexHooks), `"Stop": [`, `"Stop": [{"hooks": []},`, 1))
	r.wantFailures(codexHooks + ", not trusted")
}

func TestDoctorNamesAHookThatGeminiHasDisabled(t *testing.T) {
	r := bareRig(t)
	const settings = ".gemini/settings.json"
	r.write(settings, `{"hooksConfig": {"disabled": ["mine", "agent-state-2"]}}`)
	r.install("--with-gemini")
	r.wantFailures()
	r.write(settings, strings.Replace(r.read(settings), "agent-state-2", "agent-state", 1))
	r.wantFailures(`remove "agent-state" from hooksConfig.disabled in ` + r.path(settings))
}

func TestDoctorNamesManagedSettingsThatForbidHooks(t *testing.T) {
	r := bareRig(t)
	var files []string // Claude Code's own, below the rig's folder
	for _, file := range adapters.Load(config.Default()).Find("claude").Setup.Managed.Files {
		files = append(files, strconv.Quote(r.root+file))
	}
	r.configure("[[agent]]\nname = 'fork'\nlike = 'claude'\nprocess = 'fork'\nfolder = ['~/.fork']\n" +
		"hooks.managed_files = [" + strings.Join(files, ", ") + "]\n")
	r.install("--with-fork")
	for path, key := range map[string]string{
		"/etc/claude-code/managed-settings.json":                        "allowManagedHooksOnly",
		"/etc/claude-code/managed-settings.d/10-hooks.json":             "disableAllHooks",
		"/Library/Application Support/ClaudeCode/managed-settings.json": "allowManagedHooksOnly",
	} {
		path = r.write(r.root+path, `{"`+key+`": true}`)
		mentions(t, r.warnings(), key, path, "administrator")
		must(t, os.Remove(path))
	}
	r.write(r.root+"/etc/claude-code/managed-settings.json", `{"disableAllHooks": true}`)
	r.write(r.root+"/etc/claude-code/managed-settings.d/20-later.json", `{"disableAllHooks": false}`)
	omits(t, r.warnings(), "administrator")
}

func TestDoctorNamesAStateFileThatCannotBeWritten(t *testing.T) {
	r := bareRig(t)
	r.install()
	doctor := r.command(t.Context(), r.path(installedBin+"/agent-state"), "doctor")
	if os.Getuid() == 0 { // root can write any file
		r.ok("chown", "-R", "65534", r.root)
		doctor.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: 65534, Gid: 65534}}
	}
	history := r.write(stateFolder+"/history.jsonl", "")
	must(t, os.Chmod(history, 0o400))
	printed, _ := doctor.Output()
	mentions(t, string(printed), "you cannot write "+history+", so", "chown")
}

func TestDoctorNamesALocaleThatIsNotUTF8(t *testing.T) {
	r := newRig(t)
	omits(t, r.warnings(), "locale:")
	r.setenv("LC_ALL=C")
	mentions(t, r.warnings(), "locale:", "LC_ALL=C")
	r.attach("main") // with -u, and what counts is where the tabs are drawn
	omits(t, r.warnings(), "locale:")
	r.tmux("new-session", "-d", "-s", "other", "env -u TMUX LC_ALL=C tmux -S "+r.socket+" attach -t main")
	wantText(t, "warnings", "locale: the client on", r.warnings)
}

func TestDoctorNamesWhyNothingSignalsClaudesStart(t *testing.T) {
	r := newRig(t)
	const variable = "CLAUDE_CODE_DISABLE_TERMINAL_TITLE"
	r.script("claude", "")
	r.write(claudeSettings, `{"env": {"`+variable+`": "1"}}`)
	omits(t, r.warnings(), variable)
	r.tmux("set", "-g", "automatic-rename", "off")
	mentions(t, r.warnings(), variable, r.path(claudeSettings), "automatic-rename on", "agent-state install --with-claude")
	r.write(claudeSettings, "{}")
	omits(t, r.warnings(), variable)
	r.setenv(variable + "=true")
	mentions(t, r.warnings(), variable)
	r.install("--with-claude")
	omits(t, r.warnings(), variable)
	r.write(claudeSettings, strings.Replace(r.read(claudeSettings), "{", `{"disableAllHooks": true,`, 1))
	mentions(t, r.warnings(), variable)
}

func TestExplainSaysWhyAPaneShowsWhatItShows(t *testing.T) {
	r := newRig(t)
	mentions(t, r.ok("agent-state", "explain"), "%0 in main:0", "no agent that we know")
	r.exits(5, `"%99"; agent-state list`, r.run("agent-state", "explain", "%99"))

	claude := r.standIn("claude")
	claude.status("busy", "")
	claude.hook("UserPromptSubmit", nil)
	r.wantState(claude.pane, "working")
	mentions(t, r.ok("agent-state", "explain", claude.pane), "not watched", "claude, pid", "working, according to", "neither became blocked nor finished")

	other := r.window()
	r.report("--agent", "deploy", other, "blocked", "Ship\x1b[2J it?")
	printed := r.ok("agent-state", "explain", other)
	mentions(t, printed, "last report  blocked (Ship", "its own reports")
	omits(t, printed, "\x1b", "none for this change")
	r.wantSounds(1)
	mentions(t, r.ok("agent-state", "explain", other), "alert        "+r.format(other, "#{?@agent_alert,#{@agent_alert},no note}"))
}
