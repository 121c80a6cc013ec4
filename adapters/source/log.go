package source

import (
	"os"

	"tmux-agent-state/core"
	"tmux-agent-state/core/decide/timing"
)

// Log keeps what a session's log says of its latest turn, for as long as the log keeps its size.
type Log struct {
	last core.Claim
	size int64
}

// Read returns what parse makes of the file at a path, or nothing if there is none.
func (l *Log) Read(path string, parse func(path string) core.Claim) core.Claim {
	if info, err := os.Stat(path); err != nil {
		*l = Log{}
	} else if info.Size() != l.size {
		*l = Log{parse(path), info.Size()}
	}
	return l.last
}

// Empty reports whether the last Read found nothing written.
func (l *Log) Empty() bool { return l.size == 0 }

// Signal returns what a logged claim adds to the screen. A menu may hide a spinner, and a spinner may outlast its turn for a moment.
func (l *Log) Signal(logged core.Claim, view core.View) core.Signal {
	signal := core.Signal{Cause: core.ByFile, Tracks: !l.Empty()}
	switch {
	case logged.State == core.Working:
		signal.State, signal.OnlyInTurn = core.Working, true
	case logged.At > view.Began && logged.At.Within(timing.LogFresh, view.Now):
		signal.Claim = logged
	}
	return signal
}
