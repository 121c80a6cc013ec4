package test

import (
	"bufio"
	"context"
	"os"
	"strconv"
	"syscall"
	"testing"
	"time"

	"tmux-agent-state/tmux"
)

// BenchmarkStrip has 100 agents and a client. It times a change from the tab's dot to the strip's option, and compares
// the tmux server's work with the strip on and off. A report is the worst case: the heartbeat learns of it second hand.
func BenchmarkStrip(b *testing.B) {
	r, agents, _ := claudes(b, 99)
	script := r.window()
	r.report(script, "idle")
	r.attach("main")
	turn := 0
	change := func() {
		turn++
		r.report(script, []string{"working", "blocked"}[turn%2])
	}
	// Each second, a hook reports a change, another shows in a file, and a title spins.
	work := func(strip string) float64 {
		r.tmux("set", "-g", "@agent_strip", strip)
		defer r.spin(agents[:1], 100*time.Millisecond)()
		time.Sleep(500 * time.Millisecond)
		before, ticks := cpu(r.serverPID), time.Tick(500*time.Millisecond)
		for _, status := range []string{"busy", "idle", "busy", "idle"} {
			change()
			<-ticks
			agents[1].status(status, "")
			<-ticks
		}
		return float64(cpu(r.serverPID) - before)
	}
	off, on := work("off"), work("on")
	on, off = on+work("on"), off+work("off")

	// tmux tells of each write, so that no polling loads the server.
	r.tmux("set", "-g", "@agent_strip", "on")
	r.want(script, "#{!=:#{@agent_strip_entries},}", "1")
	written := r.writes("@agent_state", "@agent_strip_entries")
	var lags []float64
	for range 16 {
		change()
		dot := written("@agent_state")
		lags = append(lags, written("@agent_strip_entries").Sub(dot).Seconds()*1000)
		time.Sleep(450 * time.Millisecond)
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(percentile(lags, 50), "p50-ms")
	b.ReportMetric(percentile(lags, 95), "p95-ms")
	b.ReportMetric(on/off, "on/off")
}

// writes returns a function that waits for the next write of one of the options, and returns its time.
func (r *rig) writes(options ...string) func(option string) time.Time {
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	r.t.Cleanup(cancel)
	path := r.root + "/writes"
	must(r.t, syscall.Mkfifo(path, 0o600))
	pipe, err := os.OpenFile(path, os.O_RDWR, 0)
	must(r.t, err)
	context.AfterFunc(ctx, func() { _ = pipe.Close() })
	for i, option := range options {
		r.tmux("set-buffer", "-b", option, option+"\n")
		r.tmux("set-hook", "-g", "after-set-option["+strconv.Itoa(i)+"]",
			"if -F '"+tmux.Equals("hook_argument_0", option)+"' { save-buffer -a -b "+option+" "+quote(path)+" }")
	}
	type write struct {
		option string
		at     time.Time
	}
	writes := make(chan write, 100)
	go func() {
		defer close(writes)
		for lines := bufio.NewScanner(pipe); lines.Scan(); {
			writes <- write{lines.Text(), time.Now()}
		}
	}()
	return func(option string) time.Time {
		for next := range writes {
			if next.option == option {
				return next.at
			}
		}
		r.t.Fatalf("%s was not written", option)
		return time.Time{}
	}
}
