package claude

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"tmux-agent-state/core"
	"tmux-agent-state/core/decide/timing"
	"tmux-agent-state/core/observe/proc"
)

// readParked follows a session that has moved to a process of Claude Code's daemon, as ← makes it do.
// The pane still shows it, but the status in the pane's own file stays as it was for good.
func (f *sessionFile) readParked(own session, now core.UnixMicro) session {
	job, found := f.readJob(own.parkedAs, now)
	if !found {
		if info, err := os.Stat(f.path); err == nil && now.Time().Sub(info.ModTime()).Abs() > timing.Handover {
			own.status = "idle" // the job has ended
		}
		return own
	}
	if job.state() == core.Idle && own.state() == core.Working && job.started.Within(timing.HandoverIdle, now) {
		job.status = own.status
	}
	return job
}

// readJob returns the session of the live process that runs a job.
func (f *sessionFile) readJob(name string, now core.UnixMicro) (session, bool) {
	if f.background != nil {
		job := f.background.readOwn(now)
		if _, alive := proc.Reread(f.background.process); alive && (job.job == name || job.id == "") { // a half-written file has no id
			return job, true
		}
	}
	folder := filepath.Dir(f.path)
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		pid, _ := strconv.Atoi(strings.TrimSuffix(entry.Name(), ".json"))
		process, alive := proc.Beside(f.process.PID, pid)
		file := &sessionFile{path: filepath.Join(folder, entry.Name()), process: process.ProcessID}
		if alive && file.readOwn(now).job == name {
			f.background = file
			return file.cached, true
		}
	}
	f.background = nil
	return session{}, false
}
