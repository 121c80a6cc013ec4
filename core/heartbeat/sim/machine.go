package sim

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"testing/synctest"

	"github.com/fsnotify/fsnotify"

	"tmux-agent-state/core"
	"tmux-agent-state/core/observe/proc"
	"tmux-agent-state/core/observe/watch"
)

// machine is the World as the watch.Machine of one heartbeat. It tells only of what that heartbeat has asked to watch.
type machine struct {
	*World
	listener watch.Listener
	exits    map[int]bool
	folders  map[string]bool
}

// FileChanged is for a story that has just made, written or removed a real file.
func (w *World) FileChanged(path string, how fsnotify.Op) {
	w.notify(
		func(m *machine) bool { return m.folders[filepath.Dir(path)] },
		func(listener watch.Listener) { listener.FileChanged(fsnotify.Event{Name: path, Op: how}) },
	)
}

func (w *World) notify(watches func(*machine) bool, tell func(watch.Listener)) {
	var listener watch.Listener
	w.locked(func() {
		if w.running != nil && watches(w.running) {
			listener = w.running.listener
		}
	})
	if listener != nil {
		tell(listener)
	}
	synctest.Wait()
}

// Getenv is the environment of every process.
func (w *World) Getenv(name string) string {
	if name == "HOME" {
		return w.setup.Home
	}
	return ""
}

func (m *machine) Env(int) core.Getenv { return m.Getenv }

func (m *machine) Inspect(pid int) (core.Process, error) {
	m.locked(func() { m.trace.Inspections++ })
	family, err := m.family(pid)
	if err != nil {
		return core.Process{}, err
	}
	family[0].Args = nil
	return family[0], nil
}

func (m *machine) Args(pid int) []string {
	if family := m.Family(pid); len(family) > 0 {
		return family[0].Args
	}
	return nil
}

func (m *machine) Family(pid int) []core.Process {
	family, _ := m.family(pid)
	return family
}

func (m *machine) family(pid int) ([]core.Process, error) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if m.faults.NoDescriptors {
		return nil, syscall.EMFILE
	}
	for _, pane := range m.panes {
		if i := slices.IndexFunc(pane.processes, func(p core.Process) bool { return p.PID == pid }); i >= 0 {
			return slices.Clone(pane.processes[i:]), nil
		}
	}
	return nil, proc.ErrGone
}

func (m *machine) Output(_ []int, tty string, least uint64) (uint64, bool) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	for _, pane := range m.panes {
		if pane.row.TTY == tty {
			return pane.written, pane.written >= least
		}
	}
	return 0, false
}

func (m *machine) Screens(_ context.Context, ids ...string) map[string]core.Screen {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	m.trace.Runs++
	screens := map[string]core.Screen{}
	for _, id := range ids {
		if pane := m.pane(id); pane != nil && !m.faults.Stalled {
			screens[id] = core.Screen{Title: pane.row.Title, Text: pane.text, Unwrapped: pane.text}
		}
	}
	return screens
}

func (m *machine) Listen(listener watch.Listener) { m.locked(func() { m.listener = listener }) }

func (m *machine) WatchExit(pid int) bool {
	if _, err := m.family(pid); err != nil {
		return false
	}
	m.locked(func() { m.exits[pid] = true })
	return true
}

func (m *machine) WatchFolder(path string) bool {
	if _, err := os.Stat(path); err != nil {
		return false
	}
	m.locked(func() { m.folders[path] = true })
	return true
}
