package test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"
)

const loadWindow = 10 * time.Second

// crowd starts so many stand-ins, each in a window of its own.
func (r *rig) crowd(name string, count int) []*standIn {
	if _, err := os.Stat("/proc/self/schedstat"); err != nil {
		r.t.Skip("this benchmark reads Linux's /proc")
	}
	agents := make([]*standIn, count)
	for i := range agents {
		agents[i] = r.newStandIn(name)
		agents[i].await(r.window(strings.Fields(agents[i].commandLine())...))
	}
	return agents
}

// setAll writes every agent's session file, and waits for the panes to follow.
func (r *rig) setAll(agents []*standIn, status, state string) {
	for _, agent := range agents {
		agent.status(status, "")
	}
	r.wantCount(state, len(agents))
}

func (r *rig) wantCount(state string, count int) {
	eventually(r.t, "panes "+state, count, func() int { return strings.Count(r.tmux("list-panes", "-a", "-F", "#{@agent_state}"), state) })
}

// claudes returns a server with so many idle agents, and the pid of its heartbeat.
func claudes(b *testing.B, count int) (*rig, []*standIn, int) {
	r := bareRig(b)
	r.start("")
	agents := r.crowd("claude", count)
	for _, agent := range agents {
		agent.status("idle", "")
	}
	r.tmux("source-file", built+"/agents.conf")
	r.wantCount("idle", count)
	return r, agents, r.ours("agent-heartbeat")[0].PID
}

// cpu returns the processor time of a process and of the children that it has waited for.
func cpu(pid int) time.Duration {
	var total time.Duration
	threads, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/schedstat", pid))
	for _, thread := range threads {
		total += time.Duration(numbersIn(thread, `^(\d+)`))
	}
	return total + time.Duration(numbersIn(fmt.Sprintf("/proc/%d/stat", pid), `\) (?:\S+ ){13}(\d+) (\d+)`))*10*time.Millisecond
}

func residentMiB(pid int) float64 {
	return float64(numbersIn(fmt.Sprintf("/proc/%d/status", pid), `VmRSS:\s+(\d+)`)) / 1024
}

func numbersIn(path, pattern string) (sum int64) {
	text, _ := os.ReadFile(path)
	for _, digits := range regexp.MustCompile(pattern).FindStringSubmatch(string(text))[1:] {
		n, _ := strconv.ParseInt(digits, 10, 64)
		sum += n
	}
	return sum
}

// percentOfACore measures a process once what the set-up set off has died down.
func percentOfACore(pid int) float64 {
	time.Sleep(3 * time.Second)
	before := cpu(pid)
	time.Sleep(loadWindow)
	return 100 * float64(cpu(pid)-before) / float64(loadWindow)
}

// BenchmarkHeartbeat measures the heartbeat, with what it starts, while nothing changes. The baseline is one core.
func BenchmarkHeartbeat(b *testing.B) {
	for _, count := range []int{100, 1000} {
		b.Run(strconv.Itoa(count), func(b *testing.B) {
			r, agents, heartbeat := claudes(b, count)
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(percentOfACore(heartbeat), "%core-idle")
			r.setAll(agents, "busy", "working")
			b.ReportMetric(percentOfACore(heartbeat), "%core-working")
			r.setAll(agents, "idle", "idle")
			b.ReportMetric(percentOfACore(heartbeat), "%core-finished") // each now has its ✓
			b.ReportMetric(residentMiB(heartbeat), "MiB")
		})
	}
}

// BenchmarkGrowth compares the heartbeat's memory after 100,000 changes with that after the first 10,000.
func BenchmarkGrowth(b *testing.B) {
	r, agents, heartbeat := claudes(b, 100)
	var early float64
	for round := 1; round <= 500; round++ {
		r.setAll(agents, "busy", "working")
		r.setAll(agents, "waiting", "blocked")
		if round == 50 {
			early = residentMiB(heartbeat)
		}
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(residentMiB(heartbeat), "MiB")
	b.ReportMetric(residentMiB(heartbeat)/early, "late/early")
}

// BenchmarkLag times a change that fires no hook, from the agent to the pane's option.
func BenchmarkLag(b *testing.B) {
	for _, count := range []int{100, 1000} {
		b.Run(strconv.Itoa(count), func(b *testing.B) {
			r, agents, _ := claudes(b, count)
			codex, random := r.standIn("codex"), rand.New(rand.NewPCG(1, 2))
			codex.title("⠋ home")
			r.wantState(codex.pane, "working")
			lags := map[string][]float64{}
			measure := func(kind, pane, state string, change func()) {
				time.Sleep(time.Duration(random.IntN(100)) * time.Millisecond)
				began := time.Now()
				change()
				r.wantState(pane, state)
				lags[kind] = append(lags[kind], float64(time.Since(began).Milliseconds()))
			}
			for _, agent := range agents[:25] {
				for _, step := range [][3]string{{"waiting", "[ ! ] Action Required | Fix | home", "blocked"}, {"idle", "Fix | home", "idle"}, {"busy", "⠋ Fix | home", "working"}} {
					measure("file", agent.pane, step[2], func() { agent.status(step[0], "") })
					measure("title", codex.pane, step[2], func() { codex.title(step[1]) })
				}
				measure("kill", agent.pane, "", func() { r.tmux("set", "-p", "-t", agent.pane, "remain-on-exit", "on"); agent.begin("kill -9 $$") })
			}
			b.ReportMetric(0, "ns/op")
			for kind, times := range lags {
				b.ReportMetric(percentile(times, 95), "p95-ms-"+kind)
			}
		})
	}
}

// BenchmarkServer compares the tmux server's work with and without us, for 30 tabs whose titles spin.
// THEME may name a theme's *.tmux script to measure too.
func BenchmarkServer(b *testing.B) {
	styled := quote(themes["styles and separators"])
	looks := map[string]string{"stock": "", "styled": "set -g window-status-format " + styled + "; set -g window-status-current-format " + styled}
	if theme := os.Getenv("THEME"); theme != "" {
		looks["theme"] = "run " + quote(theme)
	}
	for name, look := range looks {
		b.Run(name, func(b *testing.B) {
			r := bareRig(b)
			r.start(look)
			agents := r.crowd("codex", 30)
			r.attach("main")
			measure := func(period time.Duration) float64 {
				defer r.spin(agents, period)()
				return percentOfACore(r.serverPID)
			}
			// A busy server merges redraws, which flatters the ratio. At a slower spin each is drawn.
			const codexSpin, slowSpin = 100 * time.Millisecond, 500 * time.Millisecond
			without, withoutSlow := measure(codexSpin), measure(slowSpin)
			r.tmux("source-file", built+"/agents.conf")
			r.wantCount("working", len(agents))
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(without, "%core-without")
			b.ReportMetric(measure(codexSpin)/without, "with/without")
			b.ReportMetric(measure(slowSpin)/withoutSlow, "with/without-slow")
		})
	}
}

// spin turns a spinner in each agent's title, each in its own time, until it is stopped.
func (r *rig) spin(agents []*standIn, period time.Duration) (stop func()) {
	ctx, cancel := context.WithCancel(context.Background())
	var spinners sync.WaitGroup
	for i, agent := range agents {
		tty, err := os.OpenFile(r.format(agent.pane, "#{pane_tty}"), os.O_WRONLY|syscall.O_NOCTTY, 0)
		must(r.t, err)
		spinners.Go(func() {
			defer tty.Close()
			time.Sleep(time.Duration(i) * period / time.Duration(len(agents)))
			frames := []rune("⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏")
			for frame, ticks := 0, time.Tick(period); ctx.Err() == nil; frame++ {
				_, _ = fmt.Fprintf(tty, "\x1b]2;%c Fix the tests | project\x1b\\", frames[frame%len(frames)])
				<-ticks
			}
		})
	}
	return func() { cancel(); spinners.Wait() }
}
