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
	exits   *proc.Exits

	mutex   sync.Mutex
	files   *fsnotify.Watcher // nil until needed, or if the system has none to spare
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
	n := &notifier{notices: make(chan string, 64), folders: map[string]bool{}, targets: map[string]target{}}
	n.exits = proc.WatchExits(func(pid int) { n.announce(func(t target) bool { return t.pid == pid }) })
	s.notifier = n
	return n.notices
}

// watch reports whether both the process and the file, if there is one, are being watched.
func (n *notifier) watch(pane string, pid int, file string) bool {
	n.mutex.Lock()
	defer n.mutex.Unlock()
	old := n.targets[pane]
	watched := old.watched && old.pid == pid || n.exits.Add(pid)
	n.targets[pane] = target{pid, file, watched}
	if file == "" {
		return watched
	}
	if proc.InSandbox(file) { // fsnotify keeps one path for a folder, and each sandbox has another
		return false
	}
	folder := filepath.Dir(file)
	if n.files == nil {
		if n.files, _ = fsnotify.NewWatcher(); n.files == nil {
			return false
		}
		go n.readFiles()
	}
	if !n.folders[folder] && n.files.Add(folder) == nil {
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

func (n *notifier) readFiles() {
	for {
		select {
		case <-n.files.Errors: // events were lost
			n.announce(func(target) bool { return true })
		case event := <-n.files.Events:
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
