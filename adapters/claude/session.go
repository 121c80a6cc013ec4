package claude

import (
	"os"
	"path/filepath"
	"strconv"
	"time"

	"github.com/tidwall/gjson"

	"tmux-agent-state/core"
	"tmux-agent-state/core/proc"
)

const maxSessionFile = 1 << 20

// session is what Claude Code says of itself. It is zero if the file is missing, half written or a dead process's.
type session struct {
	id, dir            string
	status, waitingFor string
	changed            core.Moment
}

type sessionFile struct {
	path     string
	process  core.ProcessID
	modified time.Time
	cached   session
}

func sessionPath(pid int, getenv core.Getenv) string {
	return filepath.Join(configDir(getenv), "sessions", strconv.Itoa(pid)+".json")
}

func newSessionFile(process core.ProcessID, getenv core.Getenv) *sessionFile {
	return &sessionFile{path: sessionPath(process.PID, getenv), process: process}
}

func (f *sessionFile) read() session {
	info, err := os.Stat(f.path)
	if err != nil || !info.Mode().IsRegular() || info.Size() > maxSessionFile {
		return session{}
	}
	if !info.ModTime().Equal(f.modified) {
		text, _ := os.ReadFile(f.path)
		f.cached, f.modified = parseSession(text, f.process), time.Time{}
		// Two writes close together can have the same time, so only a time that is past vouches for the text.
		if time.Since(info.ModTime()).Abs() > 2*time.Second {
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
	return session{
		id: file.Get("sessionId").Str, dir: file.Get("cwd").Str,
		status: file.Get("status").Str, waitingFor: file.Get("waitingFor").Str,
		changed: core.At(time.UnixMilli(file.Get("statusUpdatedAt").Int())),
	}
}
