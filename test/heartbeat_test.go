package test

import (
	"os"
	"path/filepath"
	"strconv"
	"sync"
	"syscall"
	"testing"
)

func TestTheHeartbeatMendsFilesThatACleanerRemoves(t *testing.T) {
	t.Parallel()
	for _, pattern := range []string{"/.agent-state-*", "/.agent-state-*/*.sock", "/.agent-state-*/*.lock"} {
		t.Run(pattern[1:], func(t *testing.T) {
			r := bareRig(t)
			r.install()
			r.startFromHome()
			r.report("%0", "working")
			r.heartbeat()
			var files []string
			eventually(t, "files", 1, func() int {
				files, _ = filepath.Glob(filepath.Dir(r.socket) + pattern)
				return len(files)
			})
			must(t, os.RemoveAll(files[0]))
			r.report("%0", "blocked")
			r.awaitSounds(1)
			for _, name := range []string{"lock", "sock"} { // the order in which it makes them
				eventually(t, "the new "+name, 1, func() int {
					files, _ = filepath.Glob(filepath.Dir(r.socket) + "/.agent-state-*/*." + name)
					return len(files)
				})
			}
			r.heartbeat()
			r.uninstall()
			eventually(t, "heartbeats", 0, func() int { return len(r.ours("agent-heartbeat")) })
		})
	}
}

func TestAReportOutlastsAStalledServer(t *testing.T) {
	r := newRig(t)
	must(t, syscall.Kill(r.serverPID, syscall.SIGSTOP))
	r.runWith(promptPayload, "agent-hook-generic", "mine") // it returns at its deadline
	must(t, syscall.Kill(r.serverPID, syscall.SIGCONT))
	r.wantState("%0", "working")
}

func TestACrowdOfReportsLosesNone(t *testing.T) {
	r := anotherRig(t) // not beside other tests: a hook that gets no processor before its deadline gives up
	r.start(sourceLine())
	const crowd = 60
	var panes []string
	for range crowd {
		panes = append(panes, r.window("cat"))
	}
	var hooks sync.WaitGroup
	for _, pane := range panes {
		hooks.Go(func() { r.runWith(promptPayload, "env", "TMUX_PANE="+pane, "agent-hook-generic", "mine") })
	}
	hooks.Wait()
	r.wantCount("working", crowd)
	r.want("%0", "#{@agent_changes}", strconv.Itoa(crowd))
}

func TestTheDotHealsWhenTheSocketIsBack(t *testing.T) {
	r := newRig(t)
	claude := r.claude()
	must(t, os.Rename(r.socket, r.socket+".away"))
	claude.status("busy", "")
	r.wantLog("agent-heartbeat: tmux")
	must(t, os.Rename(r.socket+".away", r.socket))
	r.wantState(claude.pane, "working")
}

func TestAStoppedHeartbeatIsNamedAndCatchesUpWhenContinued(t *testing.T) {
	r := newRig(t)
	claude := r.claude()
	heartbeat := r.heartbeat()
	wantText(t, "doctor", "heartbeat    running", func() string { return r.run("agent-state", "doctor").stdout })
	must(t, syscall.Kill(heartbeat, syscall.SIGSTOP))
	claude.status("busy", "")
	wantText(t, "doctor", "it is stopped", func() string { return r.run("agent-state", "doctor").stdout })
	must(t, syscall.Kill(heartbeat, syscall.SIGCONT))
	r.wantState(claude.pane, "working")
}

func TestSettingsAreTheServersWhoeverReports(t *testing.T) {
	r := bareRig(t)
	r.configure("history = false\nalerts.command = ['sh', '-c', 'cat >~/sent']")
	r.start("")
	r.setenv("XDG_CONFIG_HOME=" + r.path("other"))
	r.report("%0", "blocked")
	r.wantAlertNote("%0", "by command")
	r.report("%0", "gone")
	r.wantFile(historyFile, "")

	r.tmux("source-file", built+"/agents.conf")
	mentions(t, r.run("agent-state", "doctor").stdout, "tmux uses "+r.path(".config"))
}

func TestTheBoardRunsTmuxOnlyForItsPreviewWhileNothingChanges(t *testing.T) {
	r := bareRig(t)
	r.countTmuxRuns()
	r.start(sourceLine())
	board := r.window("agent-state board")
	wantText(t, "the board", "No agents", func() string { return r.tmux("capture-pane", "-p", "-t", board) })
	eventually(t, "tmux is left alone", true, r.tmuxRests)
	r.report("--agent", "job", "%0", "working")
	wantText(t, "the board", "1 working", func() string { return r.tmux("capture-pane", "-p", "-t", board) })
}
