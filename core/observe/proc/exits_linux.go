package proc

import "golang.org/x/sys/unix"

// Exits tells of processes as they end.
type Exits struct {
	epoll int
	// limit is one more than the highest descriptor that a watch may keep.
	limit uint64
}

// spareDescriptors are left for all else that a program opens, since each watch keeps one.
const spareDescriptors = 64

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
	var files unix.Rlimit
	_ = unix.Getrlimit(unix.RLIMIT_NOFILE, &files)
	return &Exits{epoll: epoll, limit: max(files.Cur, spareDescriptors) - spareDescriptors}
}

// Add reports whether the process's end will be told.
func (e *Exits) Add(pid int) bool {
	fd, err := unix.PidfdOpen(pid, 0)
	if err != nil {
		return false
	}
	event := unix.EpollEvent{Events: unix.EPOLLIN, Fd: int32(fd), Pad: int32(pid)}
	if uint64(fd) >= e.limit || unix.EpollCtl(e.epoll, unix.EPOLL_CTL_ADD, fd, &event) != nil {
		_ = unix.Close(fd)
		return false
	}
	return true
}
