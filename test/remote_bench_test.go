package test

import (
	"testing"
	"time"
)

// BenchmarkRemote measures what panes behind ssh add to the heartbeat and the tmux server, in per cent of a core.
// The baseline is the same server and the same output before agents.conf is loaded.
func BenchmarkRemote(b *testing.B) {
	for name, run := range map[string]struct {
		count         int
		title, screen string
		state         string
	}{
		"50-plain": {50, "me@devbox: ~", "$ top", ""}, "10-by-title": {10, "◐ Task", claudeBusy, "working"},
		"10-by-screen": {10, "π - project", "── ⠇ Working " + rule + "\n\n" + rule + "\n~/project\n1.4%/100k", "working"},
	} {
		b.Run(name, func(b *testing.B) {
			r := bareRig(b)
			r.start("")
			for _, link := range r.crowd("ssh", run.count) {
				link.shows(run.title, run.screen, true)
			}
			r.attach("main")
			before := percentOfACore(r.serverPID)
			r.tmux("source-file", built+"/agents.conf")
			if run.state != "" {
				r.wantCount(run.state, run.count)
			}
			time.Sleep(calm)
			heartbeat := make(chan float64)
			go func() {
				var share float64
				for _, process := range r.ours("agent-heartbeat") {
					share += percentOfACore(process.PID)
				}
				heartbeat <- share
			}()
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(percentOfACore(r.serverPID)-before, "%core-tmux")
			b.ReportMetric(<-heartbeat, "%core-heartbeat")
		})
	}
}
