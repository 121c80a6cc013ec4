package proc

import "golang.org/x/sys/unix"

// Exits tells of processes as they end.
type Exits struct{ kqueue int }

// WatchExits returns an Exits that calls ended from a goroutine of its own.
func WatchExits(ended func(pid int)) *Exits {
	kqueue, _ := unix.Kqueue()
	go func() {
		for event := make([]unix.Kevent_t, 1); ; {
			if n, err := unix.Kevent(kqueue, nil, event, nil); n == 1 {
				ended(int(event[0].Ident))
			} else if err != unix.EINTR {
				return
			}
		}
	}()
	return &Exits{kqueue}
}

// Add reports whether the process's end will be told.
func (e *Exits) Add(pid int) bool {
	change := unix.Kevent_t{Ident: uint64(pid), Filter: unix.EVFILT_PROC, Flags: unix.EV_ADD | unix.EV_ONESHOT, Fflags: unix.NOTE_EXIT}
	_, err := unix.Kevent(e.kqueue, []unix.Kevent_t{change}, nil, nil)
	return err == nil
}
