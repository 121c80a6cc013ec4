// Package plans reads how much of each plan is used, from the files in which the agents note that. It starts no process.
package plans

import (
	"cmp"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/tidwall/gjson"

	"tmux-agent-state/core"
	"tmux-agent-state/core/observe/tail"
)

const (
	// listEvery is how often a folder is searched for its newest files, and newest is how many of them are read.
	listEvery = 5 * time.Minute
	newest    = 32
	// fileTail is how far back in a file figures are looked for.
	fileTail = 1 << 20
)

// Account is an agent's folder, and the panes whose agents use it.
type Account struct {
	Agent  core.Agent
	Folder string
	Panes  []core.Pane
}

// Accounts returns those of the panes, and those that own names unless it is nil. envOf gives a process's environment.
func Accounts(agents core.Registry, own core.Getenv, panes []core.Pane, envOf func(pid int) core.Getenv) (all []Account) {
	add := func(agent core.Agent, getenv core.Getenv, panes ...core.Pane) {
		folder := agent.Folder(getenv)
		if !filepath.IsAbs(folder) {
			return
		}
		if target, err := filepath.EvalSymlinks(folder); err == nil {
			folder = target
		}
		at := slices.IndexFunc(all, func(one Account) bool { return one.Folder == folder && one.Agent.Name == agent.Name })
		if at < 0 {
			at = len(all)
			all = append(all, Account{Agent: agent, Folder: folder})
		}
		all[at].Panes = append(all[at].Panes, panes...)
	}
	for _, agent := range agents {
		if agent.Plan.Read == nil {
			continue
		}
		if own != nil {
			add(agent, own)
		}
		for _, pane := range panes {
			if pane.Agent == agent.Name && pane.State() != core.None && !pane.Remote() {
				add(agent, envOf(pane.Owner.PID), pane)
			}
		}
	}
	return all
}

// Reader remembers what it has read, so that a Read with no news costs a stat of each recent file.
// The zero Reader is ready, and any goroutine may use it.
type Reader struct {
	mutex   sync.Mutex
	folders map[core.AgentFolder]*folder
}

type folder struct {
	listed core.UnixMicro
	recent []string
	// read has each file as it was when it was last read, and latest each window's figure by its Key.
	read   map[string]fs.FileInfo
	latest map[string]core.PlanWindow
}

// Read returns the latest figure of each window of the accounts, even if that window has reset since.
func (r *Reader) Read(now time.Time, accounts ...Account) (windows []core.PlanWindow) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.folders == nil {
		r.folders = map[core.AgentFolder]*folder{}
	}
	for _, account := range accounts {
		key := core.AgentFolder{Agent: account.Agent.Name, Path: account.Folder}
		if r.folders[key] == nil {
			r.folders[key] = &folder{latest: map[string]core.PlanWindow{}}
		}
		r.folders[key].update(account, core.At(now))
		windows = append(windows, slices.SortedFunc(maps.Values(r.folders[key].latest), func(a, b core.PlanWindow) int {
			return cmp.Or(cmp.Compare(a.Limit, b.Limit), a.Minutes-b.Minutes)
		})...)
	}
	return windows
}

func (f *folder) update(account Account, now core.UnixMicro) {
	if len(f.recent) == 0 || !f.listed.Within(listEvery, now) {
		f.listed, f.recent = now, recentFiles(account)
	}
	files := slices.Clone(f.recent)
	for _, pane := range account.Panes { // it may have begun since the search
		if named, _ := filepath.Match(filepath.Base(account.Agent.Plan.Files), filepath.Base(pane.Usage.Transcript)); named {
			files = append(files, pane.Usage.Transcript)
		}
	}
	read := map[string]fs.FileInfo{}
	for _, path := range files {
		info, err := os.Stat(path)
		if err != nil || read[path] != nil {
			continue
		}
		read[path] = info
		if old := f.read[path]; old == nil || old.Size() != info.Size() || !old.ModTime().Equal(info.ModTime()) {
			f.take(account, path, old != nil)
		}
	}
	f.read = read
}

// take reads a file from its end. If it has been read before, it stops at the first figure that is older than what was known.
func (f *folder) take(account Account, path string, again bool) {
	known, found := maps.Clone(f.latest), map[string]bool{}
	for line := range tail.Lines(path, fileTail) {
		for _, window := range account.Agent.Plan.Read(line) {
			window.Agent, window.Folder = account.Agent.Name, account.Folder
			key := window.Key()
			if again && window.SeenAt < known[key].SeenAt {
				return
			}
			if found[key] || window.Minutes <= 0 || window.SeenAt <= 0 || !gjson.Valid(line) { // it may be half written
				continue
			}
			found[key] = true
			if supersedes(window, f.latest[key]) {
				f.latest[key] = window
			}
		}
	}
}

// supersedes prefers the later figure, unless its window had reset by then: a session that was idle repeats what it last heard.
func supersedes(a, b core.PlanWindow) bool {
	if repeated := a.Ends() <= a.SeenAt; b.SeenAt != 0 && repeated != (b.Ends() <= b.SeenAt) {
		return !repeated
	}
	return cmp.Or(cmp.Compare(a.SeenAt, b.SeenAt), cmp.Compare(a.Ends(), b.Ends()), cmp.Compare(a.Percent, b.Percent)) > 0
}

// recentFiles goes by the time of the last write, since a conversation that is resumed stays in the folder of its first day.
func recentFiles(account Account) []string {
	names, _ := fs.Glob(os.DirFS(account.Folder), account.Agent.Plan.Files)
	written := map[string]time.Time{}
	for _, name := range names {
		path := filepath.Join(account.Folder, name)
		if info, err := os.Stat(path); err == nil {
			written[path] = info.ModTime()
		}
	}
	files := slices.SortedFunc(maps.Keys(written), func(a, b string) int { return written[b].Compare(written[a]) })
	return slices.Clone(files[:min(len(files), newest)])
}
