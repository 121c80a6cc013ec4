package copilot

import (
	"cmp"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"tmux-agent-state/core"
	"tmux-agent-state/core/decide/timing"
)

var registered = core.NewPattern(`^\S+ \[INFO\] Registering foreground session: ([\w-]+)$`)

// foreground follows a process's own log. A process keeps several sessions open, and no other file says which it shows.
type foreground struct {
	folder string
	pid    int
	// found is when the process was first looked at. An earlier one with the same pid may have left a log.
	found core.UnixMicro

	file     string
	searched core.UnixMicro
	// id is the last session that the first offset bytes of the file name.
	id     string
	offset int64
}

// session returns the id of the session on the screen, or "" if the log does not tell.
func (f *foreground) session(now core.UnixMicro) string {
	f.found = cmp.Or(f.found, now)
	if f.found.Within(timing.StartLasts, now) && !f.searched.Within(timing.SearchEvery, now) {
		f.searched = now
		f.search()
	}
	info, err := os.Stat(f.file)
	switch {
	case err != nil || info.Size() < f.offset:
		f.id, f.offset = "", 0
	case info.Size() > f.offset:
		f.readTo(info.Size())
	}
	return f.id
}

// search takes the latest log with the process's pid. The names begin with the time.
func (f *foreground) search() {
	names, _ := fs.Glob(os.DirFS(f.folder), "process-*-"+strconv.Itoa(f.pid)+".log")
	if len(names) == 0 {
		return
	}
	file := filepath.Join(f.folder, names[len(names)-1])
	if file != f.file {
		f.file, f.id, f.offset = file, "", 0
	}
}

// readTo takes in the whole lines that were added, or the last of them if they are many.
func (f *foreground) readTo(size int64) {
	file, err := os.Open(f.file)
	if err != nil {
		return
	}
	defer file.Close()
	f.offset = max(f.offset, size-logTail)
	added, _ := io.ReadAll(io.NewSectionReader(file, f.offset, size-f.offset))
	for line := range strings.Lines(string(added)) {
		text, whole := strings.CutSuffix(line, "\n")
		if !whole {
			return
		}
		f.offset += int64(len(line))
		if _, id := registered.Last(text); id != "" {
			f.id = id
		} else if strings.HasSuffix(text, " Unregistering foreground session: "+f.id) {
			f.id = ""
		}
	}
}
