package test

import (
	"os"
	"path/filepath"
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

func (c *client) wantMessage(text string) {
	c.r.t.Helper()
	eventually(c.r.t, "the message "+text, true, func() bool { return strings.Contains(c.received(), text) })
}

func TestTPMSaysThatItInstallsAndThenWhatToRun(t *testing.T) {
	r := bareRig(t)
	entry := r.pluginFolder()
	r.script("go", "while [ ! -e "+r.root+"/seen ] && [ -d "+r.root+" ]; do sleep 0.1; done")
	r.start("run " + entry)
	client := r.attach("main")
	client.wantMessage("installing")
	r.write(r.root+"/seen", "")
	client.wantMessage("ready. Next, run ~/.local/bin/agent-state install --found")
}

func TestTPMSaysAtEachTryThatTheBuildFailed(t *testing.T) {
	r := bareRig(t)
	const folder = "it's #S %d"
	must(t, os.Rename(filepath.Dir(r.pluginFolder()), r.path(folder)))
	r.script("go", `[ "$1" = list ] || { echo no such package >&2; exit 1; }`)
	r.start()
	r.ok(r.path(folder + "/agent-state.tmux"))
	eventually(t, "the failure waits for a client", true, func() bool {
		return strings.Contains(r.tmux("show-hooks", "-g"), "install failed")
	})
	client := r.attach("main")
	client.wantMessage("install failed. See ~/" + folder + "/.install.log")
	mentions(t, r.read(folder+"/.install.log"), "no such package", "The build failed")

	r.ok(r.path(folder + "/agent-state.tmux"))
	eventually(t, "failures told", 2, func() int {
		return strings.Count(r.tmux("show-messages"), "message: tmux-agent-state: install failed")
	})
}

func TestTPMWithNoGoFollowsTheReleases(t *testing.T) {
	r := bareRig(t)
	o := r.origin()
	release := r.pack(launchers())
	o.publish("v1.2.0", release)
	o.commit()
	r.start("run " + o.clone + "/agent-state.tmux")
	r.want("%0", "#{@agent_home}", r.path(".local/share/agent-state"))
	client := r.attach("main")
	client.wantMessage("install --found (release v1.2.0 from")
	mentions(t, r.read(o.clone+"/.install.log"), o.address, "1 commit(s) past v1.2.0")

	o.git("tag", "v1.3.0")
	r.tmux("source-file", r.root+"/tmux.conf")
	client.wantMessage("install failed")
	mentions(t, r.read(o.clone+"/.install.log"), "Could not download "+o.address+"/releases/download/v1.3.0/")
	r.ok(r.path(".local/bin/agent-report"), r.window(), "working")

	o.publish("v1.3.0", release)
	r.tmux("source-file", r.root+"/tmux.conf")
	client.wantMessage("install --found (release v1.3.0 from")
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
