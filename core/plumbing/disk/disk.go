// Package disk is how our programs write and lock the files that they share.
package disk

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"time"

	"github.com/google/renameio/v2"
)

// Older ends the name of a log's previous file.
const Older = ".1"

// Replace gives a private file new contents. After a power cut it has the old ones or the new ones.
// A write that is killed leaves a file beside it, whose name is a dot, the file's name and a number.
func Replace(path string, data []byte) error {
	return renameio.WriteFile(path, data, 0o600, renameio.WithTempDir(filepath.Dir(path)))
}

// TryLock locks an open file or folder until it is closed, and reports false if somebody else has the lock.
// Where the file system has no locks, as on some networks, everybody gets it.
func TryLock(file *os.File) bool {
	return syscall.Flock(int(file.Fd()), syscall.LOCK_EX|syscall.LOCK_NB) != syscall.EWOULDBLOCK
}

// Lock is TryLock that waits until ctx ends.
func Lock(ctx context.Context, file *os.File) error {
	for !TryLock(file) {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(20 * time.Millisecond):
		}
	}
	return nil
}

// Append adds lines to a private log, and never waits. It uses one write, which the system keeps whole among those
// of other writers. A log that has reached the limit then takes the place of the older one.
func Append(path string, lines []byte, limit int64) error {
	const flags = os.O_RDWR | os.O_APPEND | os.O_CREATE | syscall.O_NONBLOCK
	file, err := os.OpenFile(path, flags, 0o600)
	if errors.Is(err, fs.ErrNotExist) && os.MkdirAll(filepath.Dir(path), 0o700) == nil {
		file, err = os.OpenFile(path, flags, 0o600)
	}
	if err != nil {
		return err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil || !info.Mode().IsRegular() {
		return err
	}
	if info.Mode().Perm() != 0o600 {
		_ = file.Chmod(0o600)
	}
	last := []byte{'\n'}
	_, _ = file.ReadAt(last, info.Size()-1)
	if last[0] != '\n' { // a torn line must not take ours with it
		lines = append([]byte{'\n'}, lines...)
	}
	if _, err := file.Write(lines); err != nil || info.Size() < limit {
		return err
	}
	// Of the writers that find the file full, only one may move it: a second would move the new file over it.
	if !TryLock(file) {
		return nil
	}
	if current, err := os.Stat(path); err != nil || !os.SameFile(info, current) {
		return err
	}
	return os.Rename(path, path+Older)
}
