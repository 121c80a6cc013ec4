package watch

import (
	"path/filepath"
	"sync"

	"github.com/fsnotify/fsnotify"

	"tmux-agent-state/core/observe/proc"
)

// notifier tells at once of an agent's exit, and of a change to its file. It only saves time: where it does not work, the pane is polled.
type notifier struct {
	notices chan string
	machine Machine

	mutex   sync.Mutex
	folders map[string]bool
	targets map[string]target // by pane id
}

// target is what is watched for a pane.
type target struct {
	pid     int
	file    string
	watched bool // the process
}

// Notify makes the Set announce what it can. The channel has the id of a pane to look at, or "" when a new file may be a new agent's.
func (s *Set) Notify() <-chan string {
	n := &notifier{notices: make(chan string, 64), machine: s.machine, folders: map[string]bool{}, targets: map[string]target{}}
	s.machine.Listen(n)
	s.notifier = n
	return n.notices
}

// watch reports whether both the process and the file, if there is one, are being watched.
func (n *notifier) watch(pane string, pid int, file string) bool {
	n.mutex.Lock()
	defer n.mutex.Unlock()
	old := n.targets[pane]
	watched := old.watched && old.pid == pid || n.machine.WatchExit(pid)
	n.targets[pane] = target{pid, file, watched}
	if file == "" {
		return watched
	}
	if proc.InSandbox(file) { // fsnotify keeps one path for a folder, and each sandbox has another
		return false
	}
	folder := filepath.Dir(file)
	if !n.folders[folder] && n.machine.WatchFolder(folder) {
		n.folders[folder] = true
		return false // the file may have changed since it was read
	}
	return watched && n.folders[folder]
}

func (n *notifier) forget(pane string) {
	n.mutex.Lock()
	defer n.mutex.Unlock()
	delete(n.targets, pane)
}

// Exited implements Listener.
func (n *notifier) Exited(pid int) { n.announce(func(t target) bool { return t.pid == pid }) }

// EventsLost implements Listener.
func (n *notifier) EventsLost() { n.announce(func(target) bool { return true }) }

// FileChanged implements Listener.
func (n *notifier) FileChanged(event fsnotify.Event) {
	if event.Has(fsnotify.Remove | fsnotify.Rename) {
		n.mutex.Lock()
		delete(n.folders, event.Name) // if it was a folder, its watch went with it
		n.mutex.Unlock()
	}
	known := n.announce(func(t target) bool { return t.file == event.Name || filepath.Dir(t.file) == event.Name })
	if !known && event.Has(fsnotify.Create) {
		n.notices <- ""
	}
}

func (n *notifier) announce(concerns func(target) bool) bool {
	var panes []string
	n.mutex.Lock()
	for pane, target := range n.targets {
		if concerns(target) {
			panes = append(panes, pane)
		}
	}
	n.mutex.Unlock()
	for _, pane := range panes {
		n.notices <- pane
	}
	return len(panes) > 0
}
