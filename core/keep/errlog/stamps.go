package errlog

import (
	"os"
	"path/filepath"
	"time"

	"tmux-agent-state/core/plumbing/paths"
)

// silent ends the name of the stamp for a turn that no hook told of. No agent's name has a dot.
const silent = ".silent"

// Reported notes that an agent's hook has just reported.
func Reported(agent string) { touch(stamp(agent)) }

// LastReported returns when an agent's hook last reported, if it ever has.
func LastReported(agent string) (time.Time, bool) { return touched(stamp(agent)) }

// TurnFinished notes whether an agent's hooks were silent through the turn that it has just finished.
func TurnFinished(agent string, hooksWereSilent bool) {
	if hooksWereSilent {
		touch(stamp(agent + silent))
	} else {
		_ = os.Remove(stamp(agent + silent))
	}
}

// SilentTurn returns when an agent finished its latest turn, if its hooks were silent through that.
func SilentTurn(agent string) (time.Time, bool) { return touched(stamp(agent + silent)) }

// stamp returns the path of an empty file, of which only the time counts.
func stamp(name string) string { return filepath.Join(paths.State(), "reported", name) }

func touch(path string) {
	now := time.Now()
	if os.Chtimes(path, now, now) != nil {
		_ = os.MkdirAll(filepath.Dir(path), 0o700)
		_ = os.WriteFile(path, nil, 0o600)
	}
}

func touched(path string) (time.Time, bool) {
	info, err := os.Stat(path)
	if err != nil {
		return time.Time{}, false
	}
	return info.ModTime(), true
}
