package test

import (
	"strings"
	"testing"

	"golang.org/x/sys/unix"
)

func TestMoreAgentsThanDescriptorsAreAllFollowed(t *testing.T) {
	const descriptors, count = 48, 50
	r := bareRig(t)
	r.start("")
	agents := r.crowd("claude", count)
	r.ok("sh", "-c", "ulimit -n 48; TMUX="+r.socket+","+r.format("%0", "#{pid}")+",0 agent-report %0 working")
	var limit unix.Rlimit
	must(t, unix.Prlimit(r.heartbeat(), unix.RLIMIT_NOFILE, nil, &limit))
	if limit.Max != descriptors {
		t.Fatalf("the heartbeat may open %d files", limit.Max)
	}
	for _, agent := range agents {
		agent.status("waiting", "")
	}
	r.tmux("source-file", built+"/agents.conf")
	r.wantCount("blocked", count)
	r.setAll(agents, "idle", "idle")
	agents[0].signal(unix.SIGKILL)
	r.wantCount("idle", count-1)
	if log := strings.TrimSpace(r.log()); log != "" {
		t.Errorf("the log is %q", log)
	}
}
