package test

import (
	"sync"

	"golang.org/x/sys/unix"
)

// scratch returns the folder for the tests' files. It is in memory, where a sync costs nothing, unless that is small or
// runs no programs, as in a container.
var scratch = sync.OnceValue(func() string {
	const memory, room = "/dev/shm", 2 << 30
	var disk unix.Statfs_t
	if unix.Statfs(memory, &disk) != nil || unix.Access(memory, unix.W_OK) != nil {
		return "/tmp"
	}
	if disk.Flags&unix.ST_NOEXEC != 0 || disk.Bavail*uint64(disk.Bsize) < room {
		return "/tmp"
	}
	return memory
})
