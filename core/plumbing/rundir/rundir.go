// Package rundir holds the files that live as long as a tmux server: locks, the heartbeat's socket, the sounds,
// and the transcripts of agents that have none of their own.
package rundir

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"syscall"

	"tmux-agent-state/core/observe/proc"
	"tmux-agent-state/core/plumbing/disk"
	"tmux-agent-state/tmux"
)

// folders returns where a server's files may lie. Beside the socket is the one place on which programs with
// different environments agree. The second is for when that is unfit, or too long a path for a socket.
func folders(server tmux.Server) []string {
	const longest = 85
	name := ".agent-state-" + strconv.Itoa(os.Getuid())
	if beside := filepath.Join(filepath.Dir(server.Socket), name); len(beside) <= longest {
		return []string{beside, "/tmp/" + name}
	}
	return []string{"/tmp/" + name}
}

func path(folder string, server tmux.Server, name string) string {
	return filepath.Join(folder, strconv.Itoa(server.PID)+"."+name)
}

// check comes before anything is done in a folder: a socket may lie where others can write, such as in /tmp.
func check(folder string) (os.FileInfo, error) {
	info, err := os.Lstat(folder)
	if err == nil && (!info.IsDir() || info.Mode()&0o022 != 0 || int(info.Sys().(*syscall.Stat_t).Uid) != os.Getuid()) {
		err = fmt.Errorf("%s is a link, or not a folder that only you can write; remove it, or put tmux's socket in a folder of your own", folder)
	}
	return info, err
}

// Check returns why the folder beside a server's socket is not used, if there is one and it is unfit.
func Check(server tmux.Server) error {
	if _, err := check(folders(server)[0]); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// Path returns where a server's file belongs, and makes its folder if need be.
func Path(server tmux.Server, name string) (string, error) {
	var errs []error
	for _, folder := range folders(server) {
		_ = os.Mkdir(folder, 0o700)
		_, err := check(folder)
		if err == nil {
			return path(folder, server, name), nil
		}
		errs = append(errs, err)
	}
	return "", errors.Join(errs...)
}

// Find returns the path of a server's file, or "" if there is none. It changes nothing.
func Find(server tmux.Server, name string) string {
	for _, folder := range folders(server) {
		_, unfit := check(folder)
		if _, err := os.Lstat(path(folder, server, name)); err == nil && unfit == nil {
			return path(folder, server, name)
		}
	}
	return ""
}

// Lock takes the lock of that name, and waits for it until ctx ends. Closing the file gives it up.
func Lock(ctx context.Context, server tmux.Server, name string) (*os.File, error) {
	path, err := Path(server, name)
	if err != nil {
		return nil, err
	}
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE|syscall.O_NOFOLLOW, 0o600)
	if err != nil {
		return nil, err
	}
	if err := disk.Lock(ctx, file); err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return file, nil
}

// Clean removes the files of the servers that have gone, and of this one too if all is true.
func Clean(server tmux.Server, all bool) {
	// A file with any other name is never removed.
	ours := regexp.MustCompile(`^\.?(\d+)\.(lock|sock|speaker|%\d+|(blocked|idle|failed)\.wav|[\w-]+\.jsonl\d*)$`)
	for _, folder := range folders(server) {
		dir, ok := open(folder)
		if !ok {
			continue
		}
		entries, _ := fs.ReadDir(dir.FS(), ".")
		for _, entry := range entries {
			if match := ours.FindStringSubmatch(entry.Name()); match != nil && !entry.IsDir() {
				if pid, _ := strconv.Atoi(match[1]); all && pid == server.PID || !proc.Alive(pid) {
					_ = dir.Remove(entry.Name())
				}
			}
		}
		_ = dir.Close()
		if all {
			_ = syscall.Rmdir(folder) // fails while another server has files there
		}
	}
}

// open returns the folder that was checked, whatever its path leads to afterwards.
func open(folder string) (*os.Root, bool) {
	checked, err := check(folder)
	if err != nil {
		return nil, false
	}
	dir, err := os.OpenRoot(folder)
	if err != nil {
		return nil, false
	}
	if opened, _ := dir.Stat("."); !os.SameFile(checked, opened) {
		_ = dir.Close()
		return nil, false
	}
	return dir, true
}
