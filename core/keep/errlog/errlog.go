// Package errlog is where the programs that may not print leave word for doctor.
// Nothing here fails: a full or read-only state folder only loses the note.
package errlog

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"tmux-agent-state/core"
	"tmux-agent-state/core/plumbing/disk"
	"tmux-agent-state/core/plumbing/paths"
	"tmux-agent-state/tmux"
)

const (
	maxLog     = 64 << 10
	maxPayload = 16 << 10
)

// Path returns the log's path. Each line is a time in RFC 3339, a source, a colon and a text.
func Path() string { return filepath.Join(paths.State(), "log") }

// Error logs an error, unless the end of a tmux server has only cut some work short.
func Error(source string, err error) {
	if tmux.ServerEnded(err) {
		return
	}
	write(Path(), maxLog, source, core.SanitizeLine(err.Error()))
}

// Panic makes an error of what recover has returned, with the place of the panic. Call it in the deferred function.
func Panic(cause any) error {
	var callers [32]uintptr
	frames := runtime.CallersFrames(callers[:runtime.Callers(3, callers[:])]) // 3 is below the deferred function
	for {
		frame, more := frames.Next()
		inRuntime := strings.HasPrefix(frame.Function, "runtime.") || strings.HasPrefix(frame.Function, "internal/")
		if !inRuntime || !more {
			return fmt.Errorf("panic: %v in %s:%d", cause, frame.File, frame.Line)
		}
	}
}

// Payload logs what a hook was given, if AGENT_STATE_LOG_PAYLOADS asks for that: payloads hold prompts and code.
func Payload(source, payload string) {
	if os.Getenv("AGENT_STATE_LOG_PAYLOADS") != "" {
		text := strings.ReplaceAll(payload[:min(len(payload), maxPayload)], "\n", " ")
		write(filepath.Join(paths.State(), "payloads"), 16*maxLog, source, text)
	}
}

func write(path string, limit int64, source, text string) {
	_ = disk.Append(path, fmt.Appendf(nil, "%s %s: %s\n", time.Now().Format(time.RFC3339), source, text), limit)
}
