package test

import (
	"testing"
	"time"
)

// BenchmarkStart times the start of a tmux server with and without the TPM entry point, once that has built.
func BenchmarkStart(b *testing.B) {
	r := bareRig(b)
	r.ok("agent-state", "install", "--programs-only")
	times := map[string][]float64{}
	for range 30 {
		for name, line := range map[string]string{"without": "", "with": "run " + quote(checkout+"/agent-state.tmux")} {
			began := time.Now()
			r.start(line)
			times[name] = append(times[name], float64(time.Since(began))/float64(time.Millisecond))
			r.want("%0", "#{?@agent_home,with,without}", name)
			r.stop()
			time.Sleep(200 * time.Millisecond) // what this start set off must not be charged to the next
		}
	}
	with, without := percentile(times["with"], 50), percentile(times["without"], 50)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(with/without, "with/without")
	b.ReportMetric(with-without, "ms-added")
}
