package test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"tmux-agent-state/core/observe/proc"
)

// layout is where a package manager keeps our files, below its prefix.
type layout struct {
	// folder holds bin/. link leads to the part of it that is target, and VERSION stands for the version in both.
	folder, link, target string
	// command is the agent-state that a person runs.
	command string
}

var layouts = map[string]layout{
	"deb": {folder: "usr/lib/tmux-agent-state", command: "usr/lib/tmux-agent-state/bin/agent-state"},
	"homebrew": {
		folder: "Cellar/tmux-agent-state/VERSION/libexec", link: "opt/tmux-agent-state", target: "Cellar/tmux-agent-state/VERSION",
		command: "opt/tmux-agent-state/libexec/bin/agent-state",
	},
	"nix": {
		folder: "nix/store/VERSION-tmux-agent-state/lib/tmux-agent-state", link: "profile", target: "nix/store/VERSION-tmux-agent-state",
		command: "profile/lib/tmux-agent-state/bin/agent-state",
	},
}

// putPackage installs a version, whose agents.conf sets @packaged to it, and returns its folder.
func (r *rig) putPackage(l layout, version string) string {
	at := func(path string) string { return filepath.Join(r.root, strings.ReplaceAll(path, "VERSION", version)) }
	folder, fresh := at(l.folder), r.root+"/fresh"
	r.write(folder+"/packaged.conf", r.read(built+"/agents.conf")+"set -g @packaged "+version+"\n")
	must(r.t, os.MkdirAll(folder+"/bin", 0o755))
	programs, err := os.ReadDir(built + "/bin")
	must(r.t, err)
	for _, program := range programs {
		r.ok("cp", built+"/bin/"+program.Name(), fresh)
		must(r.t, os.Rename(fresh, folder+"/bin/"+program.Name()))
	}
	if l.link != "" {
		must(r.t, os.MkdirAll(filepath.Dir(at(l.link)), 0o755))
		must(r.t, os.Symlink(at(l.target), fresh))
		must(r.t, os.Rename(fresh, at(l.link)))
	}
	return folder
}

func TestAPackageIsUpgradedAndRemovedUnderARunningServer(t *testing.T) {
	t.Parallel()
	for name, l := range layouts {
		t.Run(name, func(t *testing.T) {
			r := bareRig(t)
			r.setenv("PATH=" + r.root + "/bin:" + r.root + "/profile/bin:/usr/bin:/bin")
			first, command := r.putPackage(l, "1"), r.root+"/"+l.command
			r.ok(command, "install", "--all")
			omits(t, r.ok("find", r.home, "-type", "f", "-size", "+512k"), r.home)
			r.startFromHome()
			pane := r.promptClaude(claudeSettings)
			r.wantState(pane, "working")
			r.want(pane, "#{@agent_home}", filepath.Dir(r.path(installedBin)))
			pi, toPi := r.hostInstalled("pi", ".pi/agent/extensions/*")
			toPi(`emit("agent_start")`)
			r.wantState(pi, "working")
			old, oldHook := r.heartbeat(), r.ours("agent-hook-pi")[0].PID

			second := r.putPackage(l, "2")
			if first != second {
				must(t, os.RemoveAll(first))
			}
			r.want(pane, "#{@packaged}", "2")
			eventually(t, "the old heartbeat runs", false, func() bool { return proc.Alive(old) })
			eventually(t, "the old hook runs", false, func() bool { return proc.Alive(oldHook) })
			r.wantState(pane, "working")
			toPi(`emit("agent_settled", { aborted: false })`)
			r.wantState(pi, "idle")
			r.awaitSounds(1)
			r.wantMarkedTab()
			blocked := r.window()
			r.ok(r.path(installedBin+"/agent-report"), blocked, "blocked", "Run it?")
			r.awaitSounds(2)
			mentions(t, r.ok(command, "doctor"), "run in place from the package")

			must(t, os.RemoveAll(second))
			r.wantState(pane, "")
			r.wantState(blocked, "")
			toPi(`emit("agent_start")`)
			steadily(t, "pi's state", "", func() string { return r.format(pi, "#{@agent_state}") })
			eventually(t, "heartbeats", 0, func() int { return len(r.ours("agent-heartbeat")) })
			if got := r.run("sh", "-c", r.hookCommands(claudeSettings)["Stop"][0]); got != (result{}) {
				t.Errorf("a hook gave %+v", got)
			}
			if got := r.run("tmux", "source-file", r.path(".tmux.conf")); got != (result{}) {
				t.Errorf("tmux.conf gave %+v", got)
			}
			r.wantFile(".local/state/agent-state/log", "")
			mentions(t, r.fails(built+"/bin/agent-state", "doctor"), "missing from the package")
		})
	}
}

func TestMovingToAPackageAndBackChangesNoDotfile(t *testing.T) {
	r := bareRig(t)
	r.write(".tmux.conf", "set -g mouse on\n")
	before, folder := r.homeFiles(), r.putPackage(layouts["deb"], "1")
	packaged := folder + "/bin/agent-state"
	listing := r.ok("ls", "-ilR", folder)
	r.startFromHome()
	r.installWhole("--all")
	conf, codex := r.read(".tmux.conf"), r.read(codexHooks)
	mentions(t, r.ok(packaged, "doctor"), "the package's upgrades do not reach them")

	for _, installer := range []string{packaged, "agent-state", packaged} {
		r.ok(installer, "install", "--all")
		copies := strings.Contains(r.ok("find", r.path(installedBin), "-type", "f"), "agent-")
		if copies == (installer == packaged) {
			t.Errorf("after an install by %s, copies: %v", installer, copies)
		}
		r.wantFile(".tmux.conf", conf)
		r.wantFile(codexHooks, codex)
		r.wantState(r.promptClaude(claudeSettings), "working")
		r.ok(r.path(".local/bin/agent-state"), "doctor")
	}
	r.ok(packaged, "uninstall", "--purge")
	r.wantHomeFiles(before)
	eventually(t, "the package", listing, func() string { return r.ok("ls", "-ilR", folder) })
}
