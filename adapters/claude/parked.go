package claude

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"tmux-agent-state/core/proc"
)

// handoverTakes outlasts the start of the process that takes a session over.
const handoverTakes = 10 * time.Second

// readParked follows a session that has moved to a process of Claude Code's daemon, as ← makes it do.
// The pane still shows it, but the status in the pane's own file stays as it was for good.
func (f *sessionFile) readParked(own session) session {
	if f.background != nil {
		job := f.background.readOwn()
		if _, alive := proc.Reread(f.background.process); alive && (job.job == own.parkedAs || job.id == "") {
			return job
		}
	}
	if f.background = findJob(filepath.Dir(f.path), own.parkedAs); f.background != nil {
		return f.background.readOwn()
	}
	if info, err := os.Stat(f.path); err == nil && time.Since(info.ModTime()).Abs() > handoverTakes {
		own.status = "idle" // the job has ended
	}
	return own
}

// findJob returns the file of the live process that runs a job, or nil.
func findJob(folder, job string) *sessionFile {
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		pid, _ := strconv.Atoi(strings.TrimSuffix(entry.Name(), ".json"))
		if process, alive := proc.Read(pid); alive {
			if file := (&sessionFile{path: filepath.Join(folder, entry.Name()), process: process.ProcessID}); file.readOwn().job == job {
				return file
			}
		}
	}
	return nil
}
