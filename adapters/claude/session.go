package claude

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"tmux-agent-state/core"
	"tmux-agent-state/core/decide/timing"
	"tmux-agent-state/core/observe/proc"
)

const maxSessionFile = 1 << 20

// session is what Claude Code says of itself. It says nothing if the file is missing, half written or a dead process's.
type session struct {
	id, title          string
	headless           bool
	status, waitingFor string
	started, changed   core.UnixMicro
	// job names a session that runs in the background, and parkedAs the one to which this session has moved.
	job, parkedAs string
	// file is where it was read, and pid the process that wrote it.
	file string
	pid  int
}

type sessionFile struct {
	path     string
	process  core.ProcessID
	modified time.Time
	cached   session
	// background is the file of the job that this session was last found to have moved to.
	background *sessionFile
}

func sessionPath(pid int, folder string) string {
	return filepath.Join(folder, "sessions", strconv.Itoa(pid)+".json")
}

// fileOf finds a process's file. In a sandbox it has the name of the pid there, and may lie in a mount of its own.
func fileOf(process core.ProcessID, folder string) sessionFile {
	return sessionFile{path: proc.Path(process.PID, sessionPath(proc.InnerPID(process.PID), folder)), process: process}
}

// readSession is for a single look, outside the heartbeat's clock.
func readSession(process core.ProcessID, folder string) session {
	file := fileOf(process, folder)
	return file.read(core.At(time.Now()))
}

// read returns the process's session, wherever that runs now.
func (f *sessionFile) read(now core.UnixMicro) session {
	own := f.readOwn(now)
	if own.parkedAs != "" {
		return f.readParked(own, now)
	}
	return own
}

func (f *sessionFile) readOwn(now core.UnixMicro) session {
	info, err := os.Stat(f.path)
	if err != nil || !info.Mode().IsRegular() || info.Size() > maxSessionFile {
		return session{file: f.path}
	}
	if !info.ModTime().Equal(f.modified) {
		text, _ := os.ReadFile(f.path)
		f.cached, f.modified = parseSession(text, f.process), time.Time{}
		f.cached.file, f.cached.pid = f.path, f.process.PID
		// Two writes close together can have the same time, so a file that was just written is read again.
		if now.Time().Sub(info.ModTime()).Abs() > timing.FileTimeGrain {
			f.modified = info.ModTime()
		}
	}
	return f.cached
}

func parseSession(text []byte, process core.ProcessID) session {
	if !gjson.ValidBytes(text) {
		return session{}
	}
	file := gjson.ParseBytes(text)
	if !proc.StartMatches(process, file.Get("procStart").String()) {
		return session{}
	}
	var title string
	if source := file.Get("nameSource").Str; source == "auto" || source == "user" { // any other name is made of the folder's
		title = file.Get("name").Str
	}
	return session{
		id: file.Get("sessionId").Str, title: title, headless: strings.HasPrefix(file.Get("entrypoint").Str, "sdk"),
		status: file.Get("status").Str, waitingFor: file.Get("waitingFor").Str,
		started: core.At(time.UnixMilli(file.Get("startedAt").Int())),
		changed: core.At(time.UnixMilli(file.Get("statusUpdatedAt").Int())),
		job:     file.Get("jobId").Str, parkedAs: file.Get("parkedJobId").Str,
	}
}

func (s session) menuOpen() bool { return s.status == "waiting" && s.waitingFor == "dialog open" }

func (s session) state() core.State {
	switch {
	case s.status == "idle" || s.status == "shell" || s.menuOpen():
		return core.Idle
	case s.status == "busy":
		return core.Working
	case s.status == "waiting":
		return core.Blocked
	}
	return core.None
}
