package watch

import (
	"context"
	"os"
	"time"

	"github.com/fsnotify/fsnotify"

	"tmux-agent-state/core"
	"tmux-agent-state/core/keep/store"
	"tmux-agent-state/core/observe/proc"
	"tmux-agent-state/tmux"
)

// Machine is the processes and the screens that a Set looks at, and the system's notices about them.
type Machine interface {
	// Inspect, Args, Env, Family and Output are as in package proc.
	Inspect(pid int) (core.Process, error)
	Args(pid int) []string
	Env(pid int) core.Getenv
	Family(pid int) []core.Process
	Output(pids []int, tty string, least uint64) (uint64, bool)
	// Screens is store.Screens.
	Screens(ctx context.Context, panes ...string) map[string]core.Screen

	// Listen comes before WatchExit and WatchFolder, which report whether the Listener will be told.
	Listen(Listener)
	WatchExit(pid int) bool
	WatchFolder(path string) bool
}

// Listener is told of what a Machine watches, from any goroutine.
type Listener interface {
	Exited(pid int)
	FileChanged(fsnotify.Event)
	EventsLost()
}

// ThisMachine returns the real Machine, with the screens of a server.
func ThisMachine(server tmux.Server) Machine { return &thisMachine{server: server} }

type thisMachine struct {
	server   tmux.Server
	tree     proc.Tree
	treeRead time.Time

	listener Listener
	exits    *proc.Exits
	files    *fsnotify.Watcher // nil until needed, or if the system has none to spare
}

func (*thisMachine) Inspect(pid int) (core.Process, error) { return proc.Inspect(pid) }
func (*thisMachine) Args(pid int) []string                 { return proc.Args(pid) }
func (*thisMachine) Env(pid int) core.Getenv               { return proc.EnvOr(pid, os.Getenv) }

func (*thisMachine) Output(pids []int, tty string, least uint64) (uint64, bool) {
	return proc.Output(pids, tty, least)
}

// Family reads the system's processes once for all the looks that are due together.
func (m *thisMachine) Family(pid int) []core.Process {
	if time.Since(m.treeRead) > cacheFor {
		m.tree = proc.ReadTree()
		m.treeRead = time.Now()
	}
	return m.tree.Family(pid)
}

func (m *thisMachine) Screens(ctx context.Context, panes ...string) map[string]core.Screen {
	return store.Screens(ctx, m.server, panes...)
}

func (m *thisMachine) Listen(listener Listener) {
	m.listener, m.exits = listener, proc.WatchExits(listener.Exited)
}

func (m *thisMachine) WatchExit(pid int) bool { return m.exits.Add(pid) }

func (m *thisMachine) WatchFolder(path string) bool {
	if m.files == nil {
		files, err := fsnotify.NewWatcher()
		if err != nil {
			return false
		}
		m.files = files
		go m.readFiles()
	}
	return m.files.Add(path) == nil
}

func (m *thisMachine) readFiles() {
	for {
		select {
		case <-m.files.Errors:
			m.listener.EventsLost()
		case event := <-m.files.Events:
			m.listener.FileChanged(event)
		}
	}
}
