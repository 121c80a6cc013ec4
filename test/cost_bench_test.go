package test

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"
)

// calm outlasts the work that one event sets off, including a heartbeat that finds no agent and leaves.
const calm = 2 * time.Second

// BenchmarkServerGrowth measures how much the tmux server's memory grows for each report of a script,
// each change that an agent's hook makes, and each window switch.
func BenchmarkServerGrowth(b *testing.B) {
	const afterAChange = 450 * time.Millisecond // outlasts the heartbeat's read that follows a change
	const warmUp, count = 40, 200
	r, agents, _ := claudes(b, 1)
	r.tmux("set", "-s", "message-limit", "20") // so that the log of commands is full before we measure
	r.attach("main")
	growth := func(step func(i int)) float64 {
		var before float64
		for i := range warmUp + count {
			if i == warmUp {
				before = privateBytes(r.serverPID)
			}
			step(i)
			time.Sleep(45 * time.Millisecond) // quicker steps would share the heartbeat's reads
		}
		return (privateBytes(r.serverPID) - before) / count
	}
	claude, pane := agents[0], r.window()
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(growth(func(i int) { r.report(pane, []string{"working", "blocked"}[i%2]) }), "B/report")
	b.ReportMetric(growth(func(i int) {
		if i%2 == 0 {
			claude.hook("UserPromptSubmit", nil)
			claude.status("busy", "")
			r.wantState(claude.pane, "working")
		} else {
			claude.hook("PermissionRequest", bash("make"))
			claude.status("waiting", "permission prompt")
			r.wantState(claude.pane, "blocked")
		}
		time.Sleep(afterAChange)
	}), "B/hook")
	b.ReportMetric(growth(func(int) { r.tmux("next-window", "-t", "main") }), "B/switch")
}

func privateBytes(pid int) float64 {
	return 1024 * float64(numbersIn(fmt.Sprintf("/proc/%d/smaps_rollup", pid), `Anonymous:\s+(\d+)`))
}

// BenchmarkSwitch counts the programs that one window switch starts, by running the server under strace.
func BenchmarkSwitch(b *testing.B) {
	strace, err := exec.LookPath("strace")
	if err != nil {
		b.Skip("this benchmark needs strace")
	}
	for name, agents := range map[string]int{"no-agent": 0, "agents": 2} {
		b.Run(name, func(b *testing.B) {
			const count = 5
			r := bareRig(b)
			trace := r.root + "/trace"
			r.withTmux(fmt.Sprintf(`exec %s -D -f -z -qq --seccomp-bpf -e trace=execve -o %s %s "$@" 2>/dev/null`, quote(strace), trace, quote(tmuxPath)), func() {
				r.start(sourceLine())
			})
			r.window()
			r.setAll(r.crowd("claude", agents), "idle", "idle")
			r.attach("main")
			started := func() int {
				time.Sleep(calm)
				return strings.Count(r.read(trace), "execve(")
			}
			before, after := started(), 0
			for range count {
				r.tmux("next-window", "-t", "main")
				after = started()
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(float64(after-before)/count, "programs/switch")
		})
	}
}

// withTmux puts a script in place of the rig's tmux while work runs.
func (r *rig) withTmux(script string, work func()) {
	link := r.root + "/bin/tmux"
	must(r.t, os.Remove(link))
	r.script("tmux", script)
	work()
	must(r.t, os.Remove(link))
	must(r.t, os.Symlink(tmuxPath, link))
}

// BenchmarkDialog counts the tmux clients that run between a dialog's hook and its sound, and those that the dialog costs in all.
func BenchmarkDialog(b *testing.B) {
	r := bareRig(b)
	r.withTmux("exec "+r.renamedTmux()+` "$@"`, func() { r.start(sourceLine()) })
	claude := r.claude()
	agents := []*standIn{claude}
	r.attach("main")
	claude.hook("UserPromptSubmit", nil)
	r.setAll(agents, "busy", "working")
	r.script("pw-play", "cat "+r.root+"/clients >>"+r.root+"/sounds; echo >>"+r.root+"/sounds")
	time.Sleep(calm)
	r.withTmux("printf . >>"+r.root+"/clients; exec "+quote(tmuxPath)+` "$@"`, func() {
		claude.hook("PermissionRequest", bash("make"))
		claude.status("waiting", "permission prompt")
		r.awaitSounds(1)
		time.Sleep(calm)
	})
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(float64(strings.Count(r.sounds()[0], ".")), "clients-to-sound")
	b.ReportMetric(float64(len(r.read(r.root+"/clients"))), "clients-in-all")
}
