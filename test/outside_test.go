package test

import (
	"encoding/json"
	"fmt"
	"maps"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"
)

// job plays a background session of Claude Code: a process outside tmux, and its file.
type job struct {
	*standIn
	id, folder string
}

func (r *rig) job(id, folder string) job {
	r.t.Helper()
	command := r.command(r.t.Context(), "env", "CLAUDE_CONFIG_DIR="+r.path(folder), "sleep", "600")
	must(r.t, command.Start())
	go command.Wait() //nolint:errcheck // it is killed
	return job{&standIn{r: r, name: "claude", pid: command.Process.Pid}, id, folder}
}

func (j job) write(status string, more fields) {
	j.r.t.Helper()
	file := fields{
		"pid": j.pid, "sessionId": "s" + strconv.Itoa(j.pid), "cwd": j.r.home, "kind": "bg", "jobId": j.id, "name": "job-" + j.id,
		"status": status, "statusUpdatedAt": time.Now().UnixMilli(), "unwatched": true,
	}
	maps.Copy(file, more)
	text, err := json.Marshal(file)
	must(j.r.t, err)
	j.r.write(fmt.Sprintf("%s/sessions/%d.json", j.folder, j.pid), string(text))
}

// hook calls it as the daemon's jobs do, with no TMUX.
func (j job) hook(event string, more fields) {
	j.r.t.Helper()
	call := strings.Replace(j.hookCall(event, more), "CLAUDE_PID=$$", "CLAUDE_PID="+strconv.Itoa(j.pid), 1)
	j.r.ok("env", "-u", "TMUX", "CLAUDE_CONFIG_DIR="+j.r.path(j.folder), "sh", "-c", call)
}

func (r *rig) wantListed(query, want string) {
	r.t.Helper()
	eventually(r.t, query, want, func() string { return r.listed(query) })
}

func TestOnlyLiveSessionsThatNoPaneHasAreOutside(t *testing.T) {
	r := newRig(t)
	r.job("waits", ".claude").write("waiting", fields{"waitingFor": "permission prompt"})
	r.job("spare", ".claude").write("idle", fields{"spare": true})
	r.job("plain", ".claude").write("busy", fields{"kind": "interactive"})
	ended := r.job("ended", ".claude")
	ended.write("busy", nil)
	ended.signal(syscall.SIGKILL)
	r.job("parked", ".claude").write("busy", nil)
	r.job("left", ".claude").write("busy", fields{"kind": "interactive", "parkedJobId": "parked"})

	r.wantListed("outside.#.[agent,name,state,message,background]", `[["claude","job-waits","blocked","permission prompt",true]]`)
	r.wantListed("agents", "[]")
	wantText(t, "the table", "job-waits  background", func() string { return r.ok("agent-state", "list") })
	r.want("%0", "#{@agent_sum_blocked} #{@agent_sum_name}", "1 job-waits")
}

func TestAHookWithNoPaneReachesEveryServerAndOneAlerts(t *testing.T) {
	r := newRig(t)
	second := func(args ...string) string {
		return strings.TrimSpace(r.ok("tmux", append([]string{"-L", "second"}, args...)...))
	}
	second("-f", r.root+"/tmux.conf", "new-session", "-d")
	t.Cleanup(func() { r.run(tmuxPath, "-L", "second", "kill-server") })
	job := r.job("a1", "work/.claude")
	job.write("busy", nil)
	job.hook("PermissionRequest", bash("make"))
	job.write("waiting", nil)
	r.want("%0", "#{@agent_sum_blocked}", "1")
	eventually(t, "the second server's count", "1", func() string { return second("show-options", "-gqv", "@agent_sum_blocked") })
	r.wantSounds(1)
	r.wantListed("outside.#.message", `["Bash: make"]`)
}

func TestEnterOnTheBoardAttachesASessionThatThenShowsOnce(t *testing.T) {
	r := newRig(t)
	r.script("claude", `echo "opened $* in $CLAUDE_CONFIG_DIR"; read -r _`)
	v := r.view("main")
	v.keys("C-b", "A")
	v.wantScreen(`No agents`)
	job := r.job("a1", "work/.claude")
	job.write("waiting", nil)
	job.hook("PermissionRequest", bash("make"))
	v.wantScreen(`(?s)› ● job-a1 +blocked .*Bash: make.*Enter attaches`)

	v.keys("Enter")
	v.wantScreen(`opened attach a1 in .*/work/.claude`)
	r.wantListed("[agents.#.session_id,agents.#.state,outside]", fmt.Sprintf(`[["s%d"],["blocked"]]`, job.pid))
	job.write("busy", nil)
	r.wantState("main:", "working")

	r.tmux("kill-pane", "-t", "main:")
	r.wantListed("[agents,outside.#.state]", `[[],["working"]]`)
}
