package proc

import "golang.org/x/sys/unix"

// Exits tells of processes as they end.
type Exits struct{ epoll int }

// WatchExits returns an Exits that calls ended from a goroutine of its own.
func WatchExits(ended func(pid int)) *Exits {
	epoll, _ := unix.EpollCreate1(unix.EPOLL_CLOEXEC)
	go func() {
		for event := make([]unix.EpollEvent, 1); ; {
			if n, err := unix.EpollWait(epoll, event, -1); n == 1 {
				_ = unix.EpollCtl(epoll, unix.EPOLL_CTL_DEL, int(event[0].Fd), nil)
				_ = unix.Close(int(event[0].Fd))
				ended(int(event[0].Pad))
			} else if err != unix.EINTR {
				return
			}
		}
	}()
	return &Exits{epoll}
}

// Add reports whether the process's end will be told.
func (e *Exits) Add(pid int) bool {
	fd, err := unix.PidfdOpen(pid, 0)
	if err == nil && unix.EpollCtl(e.epoll, unix.EPOLL_CTL_ADD, fd, &unix.EpollEvent{Events: unix.EPOLLIN, Fd: int32(fd), Pad: int32(pid)}) != nil {
		_ = unix.Close(fd)
		return false
	}
	return err == nil
}
