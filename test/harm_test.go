package test

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"tmux-agent-state/core/observe/proc"
)

const (
	stateFolder = ".local/state/agent-state"
	dataFolder  = ".local/share/agent-state"
)

func TestAFailedWriteLeavesAFileWithTwoHardLinksAsItWas(t *testing.T) {
	r := bareRig(t)
	r.install()
	// The limit has room for this text's backup, but not for the text with our hooks. A block is 512 or 1,024 bytes.
	text := "{\n  \"model\": \"" + strings.Repeat("x", 900) + "\"\n}\n"
	must(t, os.Link(r.write(claudeSettings, text), r.path("other name")))
	got := r.run("sh", "-c", `ulimit -f 2; "$0" install --with-claude`, launchers()+"/agent-state")
	mentions(t, got.stderr, "Left untouched: "+r.path(claudeSettings)+": file too large")
	r.wantFile("other name", text)
}

func TestAnInterruptedInstallLeavesNoHiddenFile(t *testing.T) {
	r := bareRig(t)
	before := r.homeFiles()
	hidden := func() []string {
		found, _ := filepath.Glob(r.path(installedBin + "/.agent-state-*"))
		return found
	}
	install := r.command(t.Context(), "agent-state", "install", "--all")
	must(t, install.Start())
	for len(hidden()) == 0 && r.read(dataFolder+"/agents.conf") == "" { // the moment is too short to poll for
		if _, alive := proc.Read(install.Process.Pid); !alive {
			break
		}
	}
	_ = install.Process.Signal(syscall.SIGINT)
	_ = install.Wait()
	if left := hidden(); len(left) > 0 {
		t.Errorf("left behind: %q", left)
	}
	r.install("--all")
	r.uninstall("--purge")
	r.wantHomeFiles(before)
}

func TestUninstallRemovesWhatAKilledInstallLeftAndNothingLikeIt(t *testing.T) {
	r := bareRig(t)
	must(t, os.Symlink(r.write("dotfiles/tmux.conf", "set -g mouse on\n"), r.path(".tmux.conf")))
	r.write(".claude/.agent-state-2024", "my notes")
	r.write(".claude/.agent-state-mine", "")
	must(t, os.Mkdir(r.path("dotfiles/.agent-state-1000"), 0o700))
	before := r.homeFiles()
	r.install("--all")
	for folder, text := range map[string]string{
		installedBin: "half a program", dataFolder: "#", stateFolder: "{", stateFolder + "/backups": "set", ".config/agent-state": "history",
		".claude": r.read(claudeSettings), ".codex": "", "dotfiles": "set -g mouse on\n",
	} {
		r.write(folder+"/.agent-state-3141592653", text)
	}
	r.uninstall("--purge")
	r.wantHomeFiles(before)
}

func TestPurgeRemovesOnlyOurFilesFromTheStateFolder(t *testing.T) {
	t.Parallel()
	for _, folder := range []string{stateFolder, "synced"} {
		t.Run(folder, func(t *testing.T) {
			r := bareRig(t)
			for _, name := range []string{"notes.txt", "log.old", "backups/mine.json", "reported/mine"} {
				r.write(folder+"/"+name, "mine")
			}
			if folder != stateFolder {
				must(t, os.MkdirAll(r.path(".local/state"), 0o755))
				must(t, os.Symlink(r.path(folder), r.path(stateFolder)))
			}
			r.write(claudeSettings, "{}")
			before := r.homeFiles()
			r.install("--with-claude")
			for _, name := range strings.Fields("log log.1 payloads payloads.1 history.jsonl history.jsonl.1 last-config.toml reported/claude") {
				r.write(folder+"/"+name, "")
			}
			mentions(t, r.uninstall("--purge"), r.path(stateFolder)+" is kept")
			r.wantHomeFiles(before)
		})
	}
}

func TestALinkToTheUsersOwnBuildStays(t *testing.T) {
	r := bareRig(t)
	must(t, os.MkdirAll(r.path(".local/bin"), 0o755))
	must(t, os.Symlink(r.write("src/agent-state/bin/agent-state", "mine"), r.path(".local/bin/agent-state")))
	before := r.homeFiles()
	mentions(t, r.install(), "was there already")
	r.uninstall("--purge")
	r.wantHomeFiles(before)
}

func TestAnAgentsConfThatNoInstallWroteStays(t *testing.T) {
	r := bareRig(t)
	ours := r.read(built + "/agents.conf")
	stays := func(text string) {
		t.Helper()
		conf := r.write(dataFolder+"/agents.conf", text)
		if text == ours {
			r.install()
		} else {
			mentions(t, r.refused("install"), conf, "move")
		}
		r.uninstall("--purge")
		r.wantFile(conf, text)
	}
	stays("set -g mouse on\n")
	r.write(dataFolder+"/go.mod", "") // the source was cloned here
	stays(ours)
	stays(ours + "# work in progress\n")
}

func TestMigrationLeavesFilesThatOnlyShareAName(t *testing.T) {
	r := bareRig(t)
	const line = "if-shell true 'source-file ~/.config/tmux/agents.conf'\n"
	r.write(".tmux.conf", line)
	mine := []string{".config/tmux/agents.conf", ".config/tmux/scripts/agent-report.sh", ".config/opencode/plugins/tmux-agent-state.js"}
	for _, path := range mine {
		r.write(path, "# mine\n")
	}
	omits(t, r.install("--migrate", "--all"), "still runs")
	for _, path := range mine {
		r.wantFile(path, "# mine\n")
	}
	mentions(t, r.read(".tmux.conf"), line)
}
