package test

import (
	"context"
	"io"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"tmux-agent-state/core/observe/proc"
)

func TestRacingReportsAlertOnce(t *testing.T) {
	r := newRig(t)
	r.report("%0", "working")
	neighbour := r.split("%0")
	var reports sync.WaitGroup
	for i := range 12 {
		reports.Go(func() {
			if got := r.run("agent-report", "%0", "blocked", "request "+strconv.Itoa(i)); got.code != 0 {
				t.Errorf("a racing report: %+v", got)
			}
		})
		reports.Go(func() { r.run("agent-report", neighbour, "working") })
		reports.Go(func() { r.run("agent-heartbeat") })
	}
	reports.Wait()
	r.want("%0", "#{@agent_state} #{@win_agent_state}", "blocked blocked")
	r.wantSounds(1)
	eventually(t, "heartbeats", 1, func() int { return len(r.ours("agent-heartbeat")) })
}

func TestAHookAndTheHeartbeatSeeingOneChangeAlertOnce(t *testing.T) {
	r := newRig(t)
	claude := r.claude()
	claude.prompt()
	claude.begin(claude.hookCall("PermissionRequest", bash("make")))
	claude.status("waiting", "permission prompt")
	r.want(claude.pane, "#{@agent_state} #{@agent_msg}", "blocked Bash: make")
	r.wantSounds(1)
}

func TestOurProcessesKilledAtRandom(t *testing.T) {
	r := newRig(t)
	claude := r.claude()
	ctx, stop := context.WithCancel(context.Background())
	var killer sync.WaitGroup
	var killed []int
	killer.Go(func() {
		for random := rand.New(rand.NewPCG(1, 2)); ctx.Err() == nil; time.Sleep(time.Duration(random.IntN(8000)) * time.Microsecond) {
			for _, process := range r.ours("agent-") {
				_ = syscall.Kill(process.PID, syscall.SIGKILL)
				killed = append(killed, process.PID)
			}
		}
	})
	for range 10 {
		claude.prompt()
		claude.ask("make")
	}
	stop()
	killer.Wait()
	for _, pid := range killed { // on Linux a process's last thread can hold its files well after the first has gone
		eventually(t, "threads left", false, func() bool {
			threads, _ := os.ReadDir("/proc/" + strconv.Itoa(pid) + "/task")
			_, alive := proc.Read(pid)
			return alive || len(threads) > 1
		})
	}

	claude.status("busy", "")
	claude.hook("PostToolUse", bash("make")) // any event starts another heartbeat
	r.want(claude.pane, "#{@agent_state} #{@win_agent_state}", "working working")
	claude.signal(syscall.SIGKILL)
	r.wantState(claude.pane, "")
	eventually(t, "processes left", 0, func() int { return len(r.ours("agent-")) })
}

func TestAServerRestartedOnTheSameSocket(t *testing.T) {
	r := newRig(t)
	r.report("%0", "working")
	old := r.serverPID
	r.stop()
	r.start(sourceLine())

	stale := r.run("env", "TMUX="+r.socket+","+strconv.Itoa(old)+",0", "agent-report", "%0", "blocked")
	if stale.code != 1 || r.format("%0", "#{@agent_state}") != "" {
		t.Fatalf("a report meant for the old server: %+v", stale)
	}
	job := r.standIn("job")
	job.do(`agent-report --pid $$ "" working`)
	job.signal(syscall.SIGKILL)
	r.wantState(job.pane, "")

	r.report("%0", "working")
	r.stop()
	eventually(t, "processes left", 0, func() int { return len(r.ours("agent-")) })
}

func TestTwoServersAtOnce(t *testing.T) {
	first := newRig(t)
	second := anotherRig(t)
	second.home, second.socket, second.env = first.home, first.socket+"2", first.env
	second.start(sourceLine())
	agents := []*standIn{first.claude(), second.claude()} // both in a pane %1
	agents[0].status("busy", "")
	agents[1].status("waiting", "input needed")
	first.keepsState("%1", "working")
	second.wantState("%1", "blocked")
	second.stop()
	agents[0].status("idle", "")
	first.wantState("%1", "idle")
}

func TestAStateFolderThatCannotBeWritten(t *testing.T) {
	t.Parallel()
	for name, spoil := range map[string]func(*rig){
		"read-only": func(r *rig) { r.write(".local/state", "a file, so that not even root can write below it") },
		"full": func(r *rig) {
			if _, err := os.Stat("/dev/full"); err != nil {
				r.t.Skip("this system has no /dev/full")
			}
			must(r.t, os.MkdirAll(r.path(".local/state/agent-state"), 0o700))
			for _, file := range []string{"log", "history.jsonl"} {
				must(r.t, os.Symlink("/dev/full", r.path(".local/state/agent-state/"+file)))
			}
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			spoil(r)
			if got := r.runWith("not JSON", "agent-hook-claude"); got != (result{}) {
				t.Fatalf("a hook with something to log: %+v", got)
			}
			claude := r.claude()
			claude.ask("make")
			r.wantSounds(1)
			claude.status("busy", "")
			r.wantState(claude.pane, "working")
		})
	}
}

func TestAHalfWrittenSessionFileIsSilence(t *testing.T) {
	r := newRig(t)
	claude := r.claude()
	claude.prompt()
	r.write(claude.sessionFile(), `{"status":"idle","sessionId":"s`)
	r.keepsState(claude.pane, "working")
	claude.status("waiting", "input needed")
	r.wantState(claude.pane, "blocked")
}

func TestAReusedPid(t *testing.T) {
	r := newRig(t)
	innocent := r.standIn("editor")
	start := map[bool]string{true: "1", false: "Thu Jan  1 00:00:01 1970"}[r.run("test", "-d", "/proc/self").code == 0]
	r.write(innocent.sessionFile(), `{"sessionId":"s","status":"busy","procStart":"`+start+`"}`)
	r.window()
	r.keepsState(innocent.pane, "")

	innocent.do(`agent-report --pid $$ "" working`)
	r.editRecord(innocent.pane, `"Start":\d+`, `"Start":1`)
	r.wantState(innocent.pane, "")
}

func TestAClockThatJumps(t *testing.T) {
	t.Parallel()
	for name, jump := range map[string]time.Duration{"back": 8 * time.Hour, "forward": -8 * time.Hour} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			claude := r.claude()
			claude.prompt()
			// To us, a clock set back is a record written in the future.
			then := `"$1":` + strconv.FormatInt(time.Now().Add(jump).UnixMicro(), 10)
			r.editRecord(claude.pane, `"(At|Changed)":\d+`, then)
			r.keepsState(claude.pane, "working")
			claude.status("waiting", "input needed")
			r.wantState(claude.pane, "blocked")
			r.wantSounds(1)
			claude.hook("PermissionRequest", bash("make"))
			r.want(claude.pane, "#{@agent_msg}", "Bash: make")
		})
	}
}

func TestNoUTF8Locale(t *testing.T) {
	r := bareRig(t)
	r.env = slices.DeleteFunc(r.env, func(entry string) bool { return strings.HasPrefix(entry, "LANG=") })
	r.setenv("LC_ALL=C")
	r.start(sourceLine())
	r.report("%0", "blocked", "日本語?")
	r.want("%0", "#{@agent_msg}", "日本語?")
	codex := r.standIn("codex")
	codex.title("⠋ home")
	r.wantState(codex.pane, "working")
	codex.title("é | home")
	r.wantState(codex.pane, "idle")
}

func TestForeignValuesInOurOptions(t *testing.T) {
	r := bareRig(t)
	plainBar(r, sourceLine())
	for option, value := range map[string]string{"@agent_state": "unblocked\n#[fg=red],}", "@agent_since": "soon", "@agent_record": "#{,} #[x] $y"} {
		r.tmux("set", "-p", "-t", "%0", option, value)
	}
	neighbour := r.split("%0")
	view := r.view("main")
	r.report(neighbour, "idle")
	r.want("%0", "#{@win_agent_state}", "idle")
	view.wantBar("0:a*")

	r.report("%0", "working")
	view.wantBar("● 0:a*")
}

func TestTheHeartbeatHoldsNothingOfItsCallersAndEndsWithTheServer(t *testing.T) {
	r := bareRig(t)
	r.start("")
	reader, writer, err := os.Pipe()
	must(t, err)
	defer reader.Close()
	command := r.command(t.Context(), "agent-report", "--pid", strconv.Itoa(os.Getpid()), "%0", "working")
	command.ExtraFiles = []*os.File{writer}
	must(t, command.Run())
	must(t, writer.Close())
	must(t, reader.SetReadDeadline(time.Now().Add(patience)))
	_, err = io.ReadAll(reader)
	must(t, err)

	r.keepsState("%0", "working")
	r.stop()
	eventually(t, "processes left", 0, func() int { return len(r.ours("agent-")) })
}

func TestAServerWithNoSession(t *testing.T) {
	r := bareRig(t)
	r.write(".tmux.conf", "set -g exit-empty off\n")
	r.ok("agent-state", "install")
	r.start()
	r.report("%0", "working")
	r.tmux("kill-session")
	eventually(t, "heartbeats", 0, func() int { return len(r.ours("agent-heartbeat")) })
	r.ok("agent-state", "list", "--format", "json")
	r.ok("agent-state", "uninstall")
	if left := r.tmux("show", "-g") + r.read(".local/state/agent-state/log"); strings.Contains(left, "agent") {
		t.Fatalf("left behind:\n%s", left)
	}
}
