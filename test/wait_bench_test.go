package test

import (
	"context"
	"testing"
	"time"
)

// BenchmarkWait measures how long after a change wait returns, and what 20 waiters cost while nothing changes.
func BenchmarkWait(b *testing.B) {
	r := newRig(b)
	pane := r.window()
	var lags []float64
	for range 20 {
		r.report(pane, "working")
		waiting := r.meanwhile("wait", pane)
		time.Sleep(300 * time.Millisecond)
		reported := time.Now()
		r.report(pane, "idle")
		r.exits(0, "done", waiting())
		lags = append(lags, time.Since(reported).Seconds()*1000)
	}
	display := medians(map[string]func() time.Duration{"": func() time.Duration { return r.timed("x", tmuxPath, "display", "-p", "x") }})[""]
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(percentile(lags, 95), "ms-p95")
	b.ReportMetric(percentile(lags, 50)/display, "x-display")

	r.report(pane, "working")
	ctx, stop := context.WithCancel(context.Background())
	defer stop()
	pids := []int{r.heartbeat()}
	for range 20 {
		waiter := r.command(ctx, "agent-state", "wait", pane)
		must(b, waiter.Start())
		go func() { _ = waiter.Wait() }()
		pids = append(pids, waiter.Process.Pid)
	}
	used := func(after time.Duration) (sum time.Duration) {
		time.Sleep(after)
		for _, pid := range pids {
			sum += cpu(pid)
		}
		return sum
	}
	before := used(calm)
	b.ReportMetric(100*(used(10*time.Second)-before).Seconds()/10, "%core")
}
