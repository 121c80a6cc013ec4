package core

import "time"

// UnixMicro is a wall-clock time in Unix microseconds.
type UnixMicro int64

// At returns the UnixMicro of t.
func At(t time.Time) UnixMicro { return UnixMicro(t.UnixMicro()) }

// Time returns the UnixMicro as a time.
func (m UnixMicro) Time() time.Time { return time.UnixMicro(int64(m)) }

// Within reports whether m lies less than d before now. A UnixMicro in the future
// is not recent: the clock was set back, and waiting for it could take hours.
func (m UnixMicro) Within(d time.Duration, now UnixMicro) bool {
	return m <= now && int64(now-m) < d.Microseconds()
}
