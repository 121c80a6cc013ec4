package dispatch

import (
	"errors"
	"os"
	"syscall"
	"time"

	"tmux-agent-state/core/wake"
	"tmux-agent-state/tmux"
)

// turn keeps a burst of changes from being a crowd of processes. It is two locks in one file: one
// agent-alert serves, and one waits to. Any other can leave, since the waiter has yet to read the panes.
//
// No alert depends on it, because tmux lets only one of two racing steps be taken. So where the
// locks cannot be had, or the one who serves is stuck, we go ahead without them.
type turn struct{ file *os.File }

const (
	servingByte = iota
	waitingByte
)

func takeTurn(server tmux.Server) (t turn, ours bool) {
	const patience, again = 2 * time.Second, 10 * time.Millisecond
	file, err := wake.Open(server, "alert")
	if err != nil {
		return turn{}, true
	}
	t = turn{file}
	if t.refused(waitingByte) {
		t.leave()
		return turn{}, false
	}
	for start := time.Now(); t.refused(servingByte) && time.Since(start) < patience; {
		time.Sleep(again)
	}
	_, _ = t.control(syscall.F_SETLK, syscall.F_UNLCK, waitingByte)
	return t, true
}

// sleep returns true after so long, or false as soon as another agent-alert waits to serve.
func (t turn) sleep(length time.Duration) bool {
	const again = 100 * time.Millisecond
	for end := time.Now().Add(length); ; time.Sleep(min(again, time.Until(end))) {
		if holder, err := t.control(syscall.F_GETLK, syscall.F_WRLCK, waitingByte); err == nil && holder.Type != syscall.F_UNLCK {
			return false
		}
		if time.Until(end) <= 0 {
			return true
		}
	}
}

func (t turn) leave() { _ = t.file.Close() }

// refused takes a lock, and reports whether another process has it.
func (t turn) refused(lock int64) bool {
	_, err := t.control(syscall.F_SETLK, syscall.F_WRLCK, lock)
	return errors.Is(err, syscall.EAGAIN) || errors.Is(err, syscall.EACCES)
}

// control uses fcntl's locks, because unlike flock's they can be asked about without being taken.
func (t turn) control(command int, kind int16, lock int64) (syscall.Flock_t, error) {
	region := syscall.Flock_t{Type: kind, Start: lock, Len: 1}
	err := syscall.FcntlFlock(t.file.Fd(), command, &region)
	return region, err
}
