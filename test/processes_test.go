package test

import (
	"bytes"
	"encoding/base64"
	"os"
	"regexp"
	"strings"
	"time"

	"tmux-agent-state/core"
	"tmux-agent-state/core/observe/proc"
)

// ours returns the running processes of this rig whose program's name begins with prefix.
func (r *rig) ours(prefix string) []core.Process {
	var found []core.Process
	for _, children := range proc.ReadTree() {
		for _, process := range children {
			process.Args = proc.Args(process.PID)
			if strings.HasPrefix(process.Program(), prefix) && proc.Env(process.PID)("TMUX_TMPDIR") == r.root {
				found = append(found, process)
			}
		}
	}
	return found
}

// heartbeat returns the pid of the rig's heartbeat, once there is exactly one.
func (r *rig) heartbeat() (pid int) {
	r.t.Helper()
	eventually(r.t, "heartbeats", 1, func() int {
		found := r.ours("agent-heartbeat")
		if len(found) > 0 && len(found[0].Args) > 1 {
			pid = found[0].PID
			return len(found)
		}
		return 0
	})
	return pid
}

// countTmuxRuns makes the tmux on the rig's PATH count the runs that our programs make.
func (r *rig) countTmuxRuns() {
	must(r.t, os.Remove(r.root+"/bin/tmux"))
	r.script("tmux", `case "$*" in *source-file\ -|*list-clients*) printf . >>`+r.root+`/runs;; esac; exec `+r.renamedTmux()+` "$@"`)
}

// renamedTmux returns a shell word that runs tmux under another name.
// Our programs do not know the program of a server that was started so, and run the tmux on the PATH.
func (r *rig) renamedTmux() string {
	link := r.root + "/multiplexer"
	must(r.t, os.Symlink(tmuxPath, link))
	return quote(link)
}

func (r *rig) tmuxRuns() int { return len(r.read(r.root + "/runs")) }

// tmuxRests reports whether our programs go a while without running tmux.
func (r *rig) tmuxRests() bool {
	before := r.tmuxRuns()
	time.Sleep(settleTime)
	return before > 0 && r.tmuxRuns() == before
}

// editRecord rewrites the private part of a pane's record, and tells the heartbeat.
func (r *rig) editRecord(pane, pattern, replacement string) {
	r.t.Helper()
	record, err := base64.RawURLEncoding.DecodeString(r.format(pane, "#{@agent_record}"))
	must(r.t, err)
	edited := regexp.MustCompile(pattern).ReplaceAll(record, []byte(replacement))
	if bytes.Equal(edited, record) {
		r.t.Fatalf("no %s in %s", pattern, record)
	}
	r.tmux("set", "-p", "-t", pane, "@agent_record", base64.RawURLEncoding.EncodeToString(edited))
	r.ok("agent-heartbeat")
}
