//go:build live

package live

import (
	"context"
	"io"
	"net/http/httptest"
	"os"
	"os/exec"
	"os/signal"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/creack/pty"
)

const (
	pollInterval = 50 * time.Millisecond
	patience     = 30 * time.Second // for anything that should happen
)

var shell = []string{"bash", "--noprofile", "--norc"}

// stage is where one scenario is played: a private tmux server whose only
// client looks at window 0, so that every agent is off screen.
type stage struct {
	*scratch
	agent    *agent
	modelURL string
	ctx      context.Context // ends with the scenario, or at a signal
	watchers sync.WaitGroup
	journal  journal
}

// play runs the scenario and saves its trace, however far it got.
func play(t *testing.T, a *agent, s scenario) {
	ctx, stop := signal.NotifyContext(t.Context(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	t.Cleanup(stop)
	st := &stage{scratch: newScratch(t, a), agent: a, ctx: ctx}

	server := httptest.NewServer(&model{dialect: a.model, scripts: scripts(a.tools)})
	t.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	st.modelURL = server.URL
	a.configure(st.scratch, st.modelURL)
	if *record {
		a.recorder.install(st.scratch)
	} else {
		installPlugin(st.scratch, a)
	}

	st.startTmux()
	st.journal.start = time.Now()
	t.Cleanup(st.saveTrace)
	if *record {
		st.watchFiles()
	}
	s.play(st.newPane())
}

func (st *stage) startTmux() {
	st.tmux(append([]string{"new-session", "-d", "-s", "main", "-c", st.project}, shell...)...)
	client := st.tmuxCommand("attach")
	terminal, err := pty.StartWithSize(client, &pty.Winsize{Cols: 120, Rows: 36})
	must(st.t, err)
	go func() { _, _ = io.Copy(io.Discard, terminal) }()
	st.t.Cleanup(func() {
		// If any of this fails, the scratch HOME's own clean-up kills what is left.
		_ = st.tmuxCommand("kill-server").Run()
		_ = client.Process.Kill()
		_ = client.Wait()
		_ = terminal.Close()
	})
	if !st.poll(func() bool { return st.tmux("list-clients") != "" }) {
		st.t.Fatal("the client did not attach")
	}
}

func (st *stage) tmuxCommand(args ...string) *exec.Cmd {
	return st.command(st.root+"/bin/tmux", append([]string{"-u", "-S", st.root + "/tmux.sock"}, args...)...)
}

func (st *stage) tmux(args ...string) string {
	out, err := output(st.tmuxCommand(args...))
	must(st.t, err)
	return out
}

// poll reports whether done came true in time.
func (st *stage) poll(done func() bool) bool {
	for deadline := time.Now().Add(patience); time.Now().Before(deadline); st.hold(pollInterval) {
		if done() {
			return true
		}
	}
	return false
}

// hold lets time pass.
func (st *stage) hold(d time.Duration) {
	select {
	case <-time.After(d):
	case <-st.ctx.Done():
		st.t.Fatal("interrupted")
	}
}

// watch keeps calling sample in the background until the scenario ends.
func (st *stage) watch(sample func()) {
	st.watchers.Go(func() {
		for tick := time.Tick(pollInterval); st.ctx.Err() == nil; <-tick {
			sample()
		}
	})
}

func (st *stage) saveTrace() {
	st.watchers.Wait()
	for _, path := range glob(st.root + "/sounds/*") {
		st.journal.addAt(st.modified(path), event{Type: "sound"})
	}
	st.collectHooks()
	st.journal.add(event{Type: "end"})
	events, err := st.neutralise(st.journal.sorted())
	must(st.t, err)
	must(st.t, events.save(tracePath))
}

// modified is the stand-ins' clock: each leaves a file, as date has no portable milliseconds.
func (st *stage) modified(path string) time.Time {
	info, err := os.Stat(path)
	must(st.t, err)
	return info.ModTime()
}
