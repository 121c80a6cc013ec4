package proc

import (
	"bytes"
	"os"
	"strconv"
)

// resident returns the bytes that a process has in memory, or 0.
func resident(pid int) int64 {
	var buffer [128]byte
	fields := bytes.Fields(readSmall(file(pid, "statm"), buffer[:]))
	if len(fields) < 2 {
		return 0
	}
	pages, _ := strconv.ParseInt(string(fields[1]), 10, 64)
	return pages * int64(os.Getpagesize())
}
