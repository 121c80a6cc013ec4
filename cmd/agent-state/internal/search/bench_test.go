package search

import (
	"flag"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"time"
)

var megabytes = flag.Int("search-mb", 32, "the size of BenchmarkSearch's transcripts")

// turns returns a stretch of a conversation, of which most is the output of tools.
func turns() string {
	random := rand.New(rand.NewPCG(1, 2))
	words := strings.Split("the Test of func return err != nil { }\n \t\"path\" and with a config File is not reading, main.go: "+
		"value string for each Server it 42 package handler request context (ok) changes should →", " ")
	text := func(count int) string {
		picked := make([]string, count)
		for i := range picked {
			picked[i] = words[random.IntN(len(words))]
		}
		return strings.Join(picked, " ")
	}
	var all strings.Builder
	for range 20 {
		all.WriteString(prompt(text(30)+" проверь тесты 检查测试") + toolResult(text(900)) + toolResult(text(200)) + answer(text(200)))
	}
	return all.String()
}

// fill writes a transcript whose middle is repeated up to a size.
func (w *world) fill(id, head, middle, tail string, size int) {
	file, err := os.OpenFile(w.add(id, head), os.O_APPEND|os.O_WRONLY, 0)
	for written := 0; written < size && err == nil; written += len(middle) {
		_, err = file.WriteString(middle)
	}
	if _, _ = file.WriteString(tail); err != nil || file.Close() != nil {
		w.t.Fatal(err)
	}
}

// BenchmarkSearch compares a search with grep -riF on the same files. x-grep should be at most 3 and peak-MiB under 64,
// and MB/s should not fall with the size. On a busy machine, x-grep-cpu is the steadier figure.
func BenchmarkSearch(b *testing.B) {
	size, last := *megabytes<<20, answer("The Migration of the ZooKeeper-quorum is done")
	spread := func(files, size int) func(*world) {
		return func(w *world) {
			for i := range files {
				w.fill(fmt.Sprint("s", i), "", turns(), last, size/files)
			}
		}
	}
	oneLine := func(w *world) {
		head, tail, _ := strings.Cut(last, "The")
		w.fill("s", head, strings.Repeat(`a line of some log\n`, 5000), tail, size)
	}
	for _, c := range []struct {
		name, word string
		size       int
		fill       func(*world)
	}{
		{"quarter", "migration", size / 4, spread(16, size/4)},
		{"whole", "migration", size, spread(16, size)},
		{"one-file", "migration", size, spread(1, size)},
		{"one-line", "migration", size, oneLine},
		{"long-word", "zookeeper-quorum", size, spread(1, size)},
		{"russian", "migration", size, func(w *world) {
			w.fill("s", "", answer(strings.Repeat("Проверь все тесты, ", 60)), last, size)
		}},
		{"word-in-every-line", "message", size, spread(16, size)},
	} {
		b.Run(c.name, func(b *testing.B) {
			w := newWorld(b)
			c.fill(w)
			b.SetBytes(int64(c.size))
			used := cpuTime()
			for b.Loop() {
				if got, unread := w.find(c.word); unread != "" || (got != "") != (c.word != "message") {
					b.Fatalf("got %q and %q", got, unread)
				}
			}
			used = cpuTime() - used
			b.ReportMetric(peakMiB(), "peak-MiB")
			if c.name == "one-line" { // grep would hold all of it
				return
			}
			grep := exec.Command("grep", "-riF", c.word, w.home+"/work")
			grep.Env = []string{"LC_ALL=C"} // its fastest
			grep.Stdout = io.Discard        // a pipe: with /dev/null, it stops at the first match
			began := time.Now()
			if err := grep.Run(); err != nil {
				b.Fatal(err)
			}
			b.ReportMetric(b.Elapsed().Seconds()/float64(b.N)/time.Since(began).Seconds(), "x-grep")
			grepUsed := grep.ProcessState.UserTime() + grep.ProcessState.SystemTime()
			b.ReportMetric(used.Seconds()/float64(b.N)/grepUsed.Seconds(), "x-grep-cpu")
		})
	}
}

// peakMiB returns all that the process has taken from the system so far, so run no test before it.
func peakMiB() float64 {
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	return float64(memory.Sys) / (1 << 20)
}

func cpuTime() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage)
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
