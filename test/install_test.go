package test

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"

	"tmux-agent-state/core/observe/proc"
)

// unpack makes a folder like a release archive's.
func (r *rig) unpack(name string) string {
	dir := filepath.Join(r.root, name)
	must(r.t, os.Mkdir(dir, 0o755))
	r.ok("cp", "-R", checkout+"/install.sh", checkout+"/uninstall.sh", checkout+"/agent-state.tmux", checkout+"/scripts", built+"/bin", dir)
	return dir
}

func TestANewUserGetsADotFromTheSource(t *testing.T) {
	r := bareRig(t)
	source := r.unpack("source") // its bin/ spares Go most of the linking
	must(t, filepath.WalkDir(checkout, func(path string, entry fs.DirEntry, err error) error {
		rest := strings.TrimPrefix(path, checkout)
		switch {
		case err != nil:
			return err
		case entry.IsDir() && (strings.HasPrefix(rest, "/.") || entry.Name() == "testdata" || rest == "/bin" || rest == "/dist"):
			return fs.SkipDir
		case entry.Type().IsRegular() && !strings.HasPrefix(rest, "/."):
			r.write(source+rest, r.read(path))
		}
		return nil
	}))
	settings, err := exec.Command("go", "env", "GOROOT", "GOCACHE", "GOMODCACHE").Output()
	must(t, err)
	goEnv := strings.Split(string(settings), "\n")
	must(t, os.Symlink(goEnv[0]+"/bin/go", r.root+"/bin/go"))
	r.setenv("GOCACHE="+goEnv[1], "GOMODCACHE="+goEnv[2], "GOPROXY=off")

	r.ok(source+"/install.sh", "--all")
	r.startFromHome()
	r.wantState(r.promptClaude(claudeSettings), "working")
	r.wantMarkedTab()
}

func TestAnArchiveInstallsWithPlainShAndUninstallsAfterItIsGone(t *testing.T) {
	r := bareRig(t)
	archive, before := r.unpack("an archive"), r.homeFiles()
	r.script("go", "exit 1")
	r.script("bash", "exit 1")
	for _, script := range []string{"install.sh", "uninstall.sh", "agent-state.tmux", "scripts/run.sh"} {
		if !strings.HasPrefix(r.read(archive+"/"+script), "#!/bin/sh\n") {
			t.Errorf("%s is not for sh", script)
		}
	}
	r.ok(archive+"/install.sh", "--all")
	r.ok(archive+"/uninstall.sh", "--purge")
	r.wantHomeFiles(before)

	r.ok(archive+"/install.sh", "--all")
	must(t, os.RemoveAll(archive))
	r.ok(r.path(".local/bin/agent-state"), "uninstall", "--purge")
	r.wantHomeFiles(before)
}

func TestConfigFolderVariablesAreHonoured(t *testing.T) {
	r := bareRig(t)
	elsewhere := r.root + "/else where"
	for _, name := range strings.Fields("CLAUDE_CONFIG_DIR CODEX_HOME GEMINI_CLI_HOME PI_CODING_AGENT_DIR XDG_CONFIG_HOME XDG_DATA_HOME XDG_STATE_HOME") {
		r.setenv(name + "=" + elsewhere + "/" + name)
	}
	settings := elsewhere + "/CLAUDE_CONFIG_DIR/settings.json"
	files := []string{settings, elsewhere + "/CODEX_HOME/hooks.json", elsewhere + "/GEMINI_CLI_HOME/.gemini/settings.json",
		elsewhere + "/PI_CODING_AGENT_DIR/extensions/agent-state.js", elsewhere + "/XDG_CONFIG_HOME/opencode/plugins/agent-state.js"}
	mentions(t, r.installWhole("--all"), files...)
	mentions(t, r.run("agent-state", "doctor").stdout, files...)
	for _, file := range files {
		mentions(t, r.read(file), elsewhere+"/XDG_DATA_HOME/agent-state/bin/agent-hook-")
	}
	r.startFromHome()
	r.wantState(r.promptClaude(settings), "working")

	r.setenv("CLAUDE_CONFIG_DIR=", "XDG_DATA_HOME=") // a profile that is not the present one is cleaned too
	mentions(t, r.uninstall(), files...)
	r.wantFile(elsewhere+"/XDG_DATA_HOME/agent-state/agents.conf", "")

	r.setenv("PI_CODING_AGENT_DIR=~/pi")
	mentions(t, r.installWhole("--with-pi"), r.path("pi/extensions/agent-state.js"))
}

func TestPathsWithSpacesAndQuotesWork(t *testing.T) {
	t.Parallel()
	for name, data := range map[string]string{"home": "", "data": `/d "a" t'a $x`} {
		t.Run(name, func(t *testing.T) {
			r := bareRig(t)
			r.moveHome(`Jo's "h" [1] é`)
			if data != "" {
				r.moveHome("plain home")
				r.setenv("XDG_DATA_HOME=" + r.home + data)
			}
			before := r.homeFiles()
			r.installWhole("--with-claude")
			r.startFromHome()
			r.wantState(r.promptClaude(claudeSettings), "working")
			r.wantMarkedTab()
			mentions(t, r.uninstall("--purge"), "cleaned")
			r.wantHomeFiles(before)
		})
	}
}

func TestSyncedDotfilesWorkUnderAnotherHome(t *testing.T) {
	r := bareRig(t)
	r.installWhole("--all")
	first := r.home
	r.moveHome("second")
	r.installWhole("--all")
	for _, file := range []string{".tmux.conf", claudeSettings, codexHooks, ".pi/agent/extensions/agent-state.js"} {
		r.wantFile(file, r.read(first+"/"+file))
	}
}

func TestAMissingProgramIsHarmlessAndDoctorReportsIt(t *testing.T) {
	r := bareRig(t)
	r.installWhole("--with-claude")
	command := r.hookCommands(claudeSettings)["Stop"][0]
	omits(t, command, built)
	must(t, os.Remove(r.path(installedBin+"/agent-hook-claude")))
	if got := r.runWith("{}", "sh", "-c", command); got != (result{}) {
		t.Errorf("the hook gave %+v", got)
	}
	mentions(t, r.refused("doctor"), "missing from "+r.path(installedBin)+": agent-hook-claude", "install.sh")
}

func TestInstallsAtOnceDoNotGetInEachOthersWay(t *testing.T) {
	r := bareRig(t)
	before := r.homeFiles()
	var installs sync.WaitGroup
	for _, flag := range []string{"--all", "--all", "--with-claude"} {
		installs.Go(func() {
			if got := r.run("agent-state", "install", flag); got.code != 0 {
				t.Errorf("%+v", got)
			}
		})
	}
	installs.Wait()
	r.uninstall("--purge")
	r.wantHomeFiles(before)
}

// serverState returns every option, hook and key.
func (r *rig) serverState() string {
	var state []string
	for _, show := range []string{"show -s", "show -g", "show -gw", "show -t main", "show -w -t %1", "show -p -t %1", "show-hooks -g", "show-hooks -gw", "list-keys"} {
		state = append(state, r.tmux(strings.Fields(show)...))
	}
	return strings.Join(state, "\n")
}

// heartbeatLocked reports whether a heartbeat holds the server's lock.
func (r *rig) heartbeatLocked() bool {
	locks, _ := filepath.Glob(filepath.Dir(r.socket) + "/.agent-state-*/*.lock")
	for _, path := range locks {
		if lock, err := os.Open(path); err == nil {
			defer lock.Close()
			return syscall.Flock(int(lock.Fd()), syscall.LOCK_SH|syscall.LOCK_NB) != nil
		}
	}
	return false
}

func TestUninstallLeavesARunningServerAsItWas(t *testing.T) {
	r := bareRig(t)
	r.start("set -g @agent_color_blocked blue", "bind X run 'agent-state next'", "set-hook -g 'after-new-window[77]' 'set -g @mine 1'")
	pane := r.window()
	r.tmux("set", "-t", "main", "status-format[0]", "#{W:#{T:window-status-format}}")
	before := r.serverState()

	r.installWhole()
	r.ok(r.path(".local/bin/agent-report"), pane, "working", "make")
	r.want(pane, "#{m:*@agent_tab*,#{status-format[0]}} #{@win_agent_state}", "1 working")
	eventually(t, "heartbeat", true, r.heartbeatLocked)

	r.configure("history = true\n")
	r.uninstall()
	steadily(t, "the server", before, r.serverState)
	if left, _ := filepath.Glob(filepath.Dir(r.socket) + "/.agent-state-*"); len(left) > 0 {
		t.Errorf("left beside the socket: %q", left)
	}
	r.wantFile(".config/agent-state/config.toml", "history = true\n")
	r.uninstall("--purge")
	r.wantHomeFiles(map[string]string{r.home: r.homeFiles()[r.home], r.path(".config"): r.homeFiles()[r.path(".config")]})
}

func TestAServerWithAnotherHomeIsLeftAlone(t *testing.T) {
	r := bareRig(t)
	r.start("")
	r.moveHome("other")
	mentions(t, r.installWhole(), "has another HOME")
	r.want("%0", "#{@agent_home}", "")
}

func TestAnUpgradeReplacesRunningProgramsAndRetiresTheHeartbeat(t *testing.T) {
	r := bareRig(t)
	r.installWhole()
	r.startFromHome()
	agent := r.standIn("tool")
	agent.do(quote(r.path(installedBin+"/agent-report")) + ` --pid $$ "" working`)
	eventually(t, "heartbeat", true, r.heartbeatLocked)

	newer := r.unpack("newer")
	heartbeat := newer + "/bin/agent-heartbeat"
	must(t, os.Rename(r.script("newer-heartbeat", `exec `+built+`/bin/agent-heartbeat "$@"`), heartbeat))
	old := r.heartbeat()
	r.ok(newer + "/install.sh")
	r.wantFile(installedBin+"/agent-heartbeat", r.read(heartbeat))
	eventually(t, "the old heartbeat runs", false, func() bool { return proc.Alive(old) })
	r.wantState(agent.pane, "working")
	agent.signal(syscall.SIGKILL)
	r.wantState(agent.pane, "")
}

func TestAnArchiveThatDoesNotRunSaysWhy(t *testing.T) {
	r := bareRig(t)
	archive := r.unpack("archive")
	must(t, os.Rename(r.script("refused", "exit 137"), archive+"/bin/agent-state"))
	for xattr, want := range map[string]string{"exit 0": "xattr -dr com.apple.quarantine", "exit 1": "Is this the archive for"} {
		r.script("xattr", xattr)
		mentions(t, r.run(archive+"/install.sh").stderr, want)
	}
}
