package test

import (
	"bytes"
	"context"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/creack/pty"
)

// medians runs each step in turn, many times, and returns the median of the times that each gives, in milliseconds.
func medians(steps map[string]func() time.Duration) map[string]float64 {
	samples, result := map[string][]float64{}, map[string]float64{}
	for range 60 {
		for name, step := range steps {
			samples[name] = append(samples[name], step().Seconds()*1000)
			time.Sleep(20 * time.Millisecond) // what it set off must not be charged to the next
		}
	}
	for name, times := range samples {
		result[name] = percentile(times, 50)
	}
	return result
}

// untilShown returns how long a program on an 80×24 terminal takes to print a text.
func (r *rig) untilShown(text, program string, args ...string) time.Duration {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	command := r.command(ctx, program, args...)
	began := time.Now()
	terminal, err := pty.StartWithSize(command, &pty.Winsize{Cols: 80, Rows: 24})
	must(r.t, err)
	defer terminal.Close()
	var shown []byte
	for buffer := make([]byte, 64<<10); err == nil && !bytes.Contains(shown, []byte(text)); {
		var n int
		n, err = terminal.Read(buffer)
		shown = append(shown, buffer[:n]...)
	}
	took := time.Since(began)
	cancel()
	_ = command.Wait()
	if !bytes.Contains(shown, []byte(text)) {
		r.t.Fatalf("%s %q printed no %q: %s", program, args, text, shown)
	}
	return took
}

// timed runs a program with its output to a pipe, and checks that it prints a text.
func (r *rig) timed(text, program string, args ...string) time.Duration {
	command := r.command(context.Background(), program, args...)
	began := time.Now()
	printed, _ := command.Output()
	took := time.Since(began)
	if !bytes.Contains(printed, []byte(text)) {
		r.t.Fatalf("%s %q printed no %q: %s", program, args, text, printed)
	}
	return took
}

// BenchmarkList times list and the board's first frame with 100 agents, one with a transcript of 100 MB.
// They run as whole processes, beside `tmux display -p x`.
func BenchmarkList(b *testing.B) {
	r, agents, _ := claudes(b, 100)
	r.setAll(agents[:10], "busy", "working")
	for _, agent := range agents {
		r.write(fmt.Sprintf(".claude/projects/p/s%d.jsonl", agent.pid), claudeAnswer)
	}
	r.write(fmt.Sprintf(".claude/projects/p/s%d.jsonl", agents[0].pid), strings.Repeat(claudeAnswer, 100e6/len(claudeAnswer)))
	program := built + "/bin/agent-state"
	times := medians(map[string]func() time.Duration{
		"tmux":         func() time.Duration { return r.timed("x", tmuxPath, "display", "-p", "x") },
		"list-oneline": func() time.Duration { return r.timed("90 idle", program, "list", "--format", "oneline") },
		"list-filled":  func() time.Duration { return r.timed("93k", program, "list") },
		"first-frame":  func() time.Duration { return r.untilShown("90 idle", program, "board") },
	})
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(times["tmux"], "ms/tmux")
	for _, name := range []string{"list-oneline", "list-filled", "first-frame"} {
		b.ReportMetric(times[name]/times["tmux"], name+"/tmux")
	}
}

// BenchmarkTranscript times list for an agent whose transcript has 100 MB, beside one whose transcript has 100 kB.
func BenchmarkTranscript(b *testing.B) {
	steps := map[string]func() time.Duration{}
	for name, size := range map[string]int{"small": 100e3, "large": 100e6} {
		r, agents, _ := claudes(b, 1)
		r.write(fmt.Sprintf(".claude/projects/p/s%d.jsonl", agents[0].pid), strings.Repeat(claudeAnswer, size/len(claudeAnswer)))
		steps[name] = func() time.Duration { return r.timed("93k", built+"/bin/agent-state", "list") }
	}
	times := medians(steps)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(times["small"], "ms/small")
	b.ReportMetric(times["large"]/times["small"], "large/small")
}
