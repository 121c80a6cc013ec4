package test

import (
	"os"
	"strings"
	"testing"
	"time"
)

// pluginFolder is a checkout whose build can be left to a stand-in, since its programs are there already.
func (r *rig) pluginFolder() (entry string) {
	dir := r.unpack("tmux-agent-state")
	r.write(dir+"/go.mod", "")
	return dir + "/agent-state.tmux"
}

func TestTPMBuildsOnceAndEditsNoDotfile(t *testing.T) {
	r := bareRig(t)
	entry := r.pluginFolder()
	conf := "run " + entry + "\n"
	r.write(".tmux.conf", conf)
	r.write(claudeSettings, "{}")
	builds := func() int { return strings.Count(r.read(r.root+"/builds"), "\n") }
	r.script("go", "echo build >>"+r.root+"/builds; while [ ! -e "+r.root+"/started ] && [ -d "+r.root+" ]; do sleep 0.1; done")
	r.startFromHome() // which does not wait for the build
	r.write(r.root+"/started", "")
	r.want("%0", "#{@agent_home}", r.path(".local/share/agent-state"))
	r.ok(r.path(".local/bin/agent-report"), r.window(), "working")
	r.wantFile(".tmux.conf", conf)
	r.wantFile(claudeSettings, "{}")

	r.installWhole() // having both is harmless
	r.tmux("source-file", r.path(".tmux.conf"))
	r.wantMarkedTab()
	steadily(t, "builds", 1, builds)

	updated := time.Now().Add(time.Minute)
	must(t, os.Chtimes(r.root+"/tmux-agent-state/go.mod", updated, updated))
	r.tmux("source-file", r.path(".tmux.conf"))
	eventually(t, "builds after an update", 2, builds)
	r.stop()
}

func TestTPMSaysInTmuxWhyItCannotBuild(t *testing.T) {
	t.Parallel()
	for want, hasGo := range map[string]bool{"cannot build without Go": false, "the build failed": true} {
		t.Run(want, func(t *testing.T) {
			r := bareRig(t)
			entry := r.pluginFolder()
			if hasGo {
				r.script("go", "exit 1")
			} else {
				must(t, os.Symlink(r.ok("sh", "-c", "command -v dirname"), r.root+"/bin/dirname"))
				r.setenv("PATH=" + r.root + "/bin")
			}
			r.start("run " + entry)
			client := r.attach("main")
			eventually(t, "the message", true, func() bool { return strings.Contains(client.received(), want) })
		})
	}
}

func TestAnInstallOfTheSameProgramsSparesTPMItsBuild(t *testing.T) {
	r := bareRig(t)
	entry := r.pluginFolder()
	r.script("go", "echo build >>"+r.root+"/builds")
	r.installWhole()
	past := time.Now().Add(-time.Hour)
	must(t, os.Chtimes(r.path(installedBin), past, past))
	r.installWhole()
	r.start("run " + entry)
	steadily(t, "builds", "", func() string { return r.read(r.root + "/builds") })
}

func TestAddingHooksUnderTPMLeavesTmuxConfAlone(t *testing.T) {
	r := bareRig(t)
	const conf = "set -g @plugin 'someone/tmux-agent-state'\n"
	r.write(".tmux.conf", conf)
	r.installWhole("--programs-only")
	mentions(t, r.ok(r.path(".local/bin/agent-state"), "install", "--with-claude"), "to upgrade", r.path(claudeSettings))
	r.wantFile(".tmux.conf", conf)
}
