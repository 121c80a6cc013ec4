package test

import (
	"fmt"
	"slices"
	"testing"
	"time"
)

// BenchmarkPhone measures the time from a tap to the agent's key, and what the listener costs while a dialog waits.
func BenchmarkPhone(b *testing.B) {
	for service, kind := range map[string]func(testing.TB) *handset{"ntfy": ntfyHandset, "telegram": telegramHandset} {
		b.Run(service, func(b *testing.B) {
			const taps, window = 5, 6 * time.Second
			r, h := phoneRig(b, kind)
			agent := r.claude()
			agent.do("stty -icanon -echo -icrnl")
			agent.prompt()
			var lags, displays []float64
			for i := range taps {
				command := fmt.Sprintf("make step-%d", i)
				agent.asksNext(command)
				message := h.await(command)
				agent.goesOnAtKey()
				eventually(b, "connections", 1, h.count(&h.readers))
				if i == taps-1 {
					eventually(b, "listeners", 1, func() int { return len(r.listeners()) })
					listener := r.listeners()[0]
					before := cpu(listener)
					time.Sleep(window)
					b.ReportMetric(100*float64(cpu(listener)-before)/float64(window), "%core")
					b.ReportMetric(residentMiB(listener), "MiB")
				}
				displays = append(displays, r.timed("x", tmuxPath, "display", "-p", "x").Seconds()*1000)
				tapped := time.Now()
				h.tap(message, allowOnce)
				for len(r.read(agent.dir+"/keys")) == i && time.Since(tapped) < patience {
					time.Sleep(time.Millisecond)
				}
				lags = append(lags, time.Since(tapped).Seconds()*1000)
				h.wantReplaced(message, "Done")
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(percentile(lags, 50), "ms-median")
			b.ReportMetric(slices.Max(lags), "ms-worst")
			b.ReportMetric(percentile(lags, 50)/percentile(displays, 50), "x-display")
		})
	}
}
