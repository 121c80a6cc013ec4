// Package errlog is where the programs that may not print leave word for doctor.
// Nothing here fails: a full or read-only state folder only loses the note.
package errlog

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"tmux-agent-state/core"
	"tmux-agent-state/core/plumbing/paths"
)

const (
	maxLog     = 64 << 10
	maxPayload = 16 << 10
)

// Path returns the log's path. Each line is a time in RFC 3339, a source, a colon and a text.
func Path() string { return filepath.Join(paths.State(), "log") }

// Error logs an error.
func Error(source string, err error) {
	write(Path(), maxLog, source, core.SanitizeLine(err.Error()))
}

// Caller returns the file and line at which a stack trace panicked.
func Caller(stack []byte) string {
	_, below, _ := strings.Cut(string(stack), "\npanic(")
	for line := range strings.Lines(below) {
		if strings.HasPrefix(line, "\t") && !strings.Contains(line, "runtime/") {
			return strings.Fields(line)[0]
		}
	}
	return "an unknown place"
}

// Payload logs what a hook was given, if AGENT_STATE_LOG_PAYLOADS asks for that: payloads hold prompts and code.
func Payload(source, payload string) {
	if os.Getenv("AGENT_STATE_LOG_PAYLOADS") != "" {
		text := strings.ReplaceAll(payload[:min(len(payload), maxPayload)], "\n", " ")
		write(filepath.Join(paths.State(), "payloads"), 16*maxLog, source, text)
	}
}

// write appends a line, and moves a full file to path.1.
func write(path string, limit int64, source, text string) {
	if info, err := os.Stat(path); err == nil && info.Size() > limit {
		_ = os.Rename(path, path+".1")
	}
	if file, err := create(path); err == nil {
		_, _ = fmt.Fprintf(file, "%s %s: %s\n", time.Now().Format(time.RFC3339), source, text)
		_ = file.Close()
	}
}

func create(path string) (*os.File, error) {
	_ = os.MkdirAll(filepath.Dir(path), 0o700)
	return os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
}

// Reported notes that an agent's hook has just reported.
func Reported(agent string) {
	if now := time.Now(); os.Chtimes(stamp(agent), now, now) != nil {
		if file, err := create(stamp(agent)); err == nil {
			_ = file.Close()
		}
	}
}

// LastReported returns when an agent's hook last reported, if it ever has.
func LastReported(agent string) (time.Time, bool) {
	info, err := os.Stat(stamp(agent))
	if err != nil {
		return time.Time{}, false
	}
	return info.ModTime(), true
}

func stamp(agent string) string { return filepath.Join(paths.State(), "reported", agent) }
