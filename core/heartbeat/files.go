package heartbeat

import (
	"path/filepath"
	"time"

	"github.com/fsnotify/fsnotify"

	"tmux-agent-state/core"
)

// files tells at once of a change to an authority's file. It only saves time:
// where it does not work, the pane is looked at on the fast beat.
type files struct {
	watcher *fsnotify.Watcher // nil until needed, or if the system has none to spare
	byPane  map[string]string
	folders map[string]bool
}

func newFiles() *files { return &files{byPane: map[string]string{}, folders: map[string]bool{}} }

func (f *files) watch(pane, path string) {
	if path == "" {
		delete(f.byPane, pane)
		return
	}
	f.byPane[pane] = path
	if folder := filepath.Dir(path); !f.folders[folder] {
		if f.watcher == nil {
			f.watcher, _ = fsnotify.NewWatcher()
		}
		f.folders[folder] = f.watcher != nil && f.watcher.Add(folder) == nil
	}
}

func (f *files) unwatched(pane string) bool {
	path, has := f.byPane[pane]
	return has && !f.folders[filepath.Dir(path)]
}

// keep forgets the panes that have closed.
func (f *files) keep(panes []core.Pane) {
	kept := make(map[string]string, len(f.byPane))
	for _, pane := range panes {
		if path, has := f.byPane[pane.ID]; has {
			kept[pane.ID] = path
		}
	}
	f.byPane = kept
}

func (f *files) events() <-chan fsnotify.Event {
	if f.watcher == nil {
		return nil
	}
	return f.watcher.Events
}

func (f *files) errors() <-chan error {
	if f.watcher == nil {
		return nil
	}
	return f.watcher.Errors
}

func (f *files) close() {
	if f.watcher != nil {
		_ = f.watcher.Close()
	}
}

func (h *heartbeat) fileChanged(event fsnotify.Event) {
	if event.Has(fsnotify.Remove) || event.Has(fsnotify.Rename) {
		delete(h.files.folders, event.Name) // if it was a folder, its watch went with it
	}
	known := false
	for pane, path := range h.files.byPane {
		if path == event.Name {
			h.restless[pane], known = true, true
		}
	}
	const writeTakes = 10 * time.Millisecond // a rewrite in place is a truncation and then a write
	if now := time.Now(); known {
		h.plan.restless = earliest(h.plan.restless, now.Add(writeTakes))
	} else if event.Has(fsnotify.Create) {
		h.plan.sweepWithin(sweepGap, now)
	}
}
