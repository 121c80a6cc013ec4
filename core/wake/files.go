package wake

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"tmux-agent-state/tmux"
)

// names are all the names that File is given. A file with any other is never removed.
var names = []string{"lock", "fifo", "alert", "reply", "speaker", "blocked.wav", "idle.wav"}

// File returns the path of a file that lives as long as a server. It is beside
// the socket, the one place that every program agrees on whatever its environment.
func File(server tmux.Server, name string) string {
	return filepath.Join(folder(server), strconv.Itoa(server.PID)+"."+name)
}

func folder(server tmux.Server) string {
	return filepath.Join(filepath.Dir(server.Socket), ".agent-state-"+strconv.Itoa(os.Getuid()))
}

// Open opens the File of that name for locking, and creates it if need be.
func Open(server tmux.Server, name string) (*os.File, error) {
	if err := os.Mkdir(folder(server), 0o700); err != nil && !os.IsExist(err) {
		return nil, err
	}
	dir, err := openFolder(server)
	if err != nil {
		return nil, err
	}
	defer dir.Close()
	return dir.OpenFile(filepath.Base(File(server, name)), os.O_RDWR|os.O_CREATE, 0o600)
}

// checkFolder comes before anything is done in File's folder: a socket may lie where others can write, such as in /tmp.
func checkFolder(server tmux.Server) (os.FileInfo, error) {
	info, err := os.Lstat(folder(server))
	if err == nil && (!info.IsDir() || info.Mode()&0o022 != 0 || int(info.Sys().(*syscall.Stat_t).Uid) != os.Getuid()) {
		err = fmt.Errorf("%s is a link, or not a folder that only you can write; remove it, or put tmux's socket in a folder of your own", folder(server))
	}
	return info, err
}

// openFolder returns the folder that was checked, whatever its path leads to afterwards.
func openFolder(server tmux.Server) (*os.Root, error) {
	checked, err := checkFolder(server)
	if err != nil {
		return nil, err
	}
	dir, err := os.OpenRoot(folder(server))
	if err != nil {
		return nil, err
	}
	if opened, _ := dir.Stat("."); !os.SameFile(checked, opened) {
		return nil, errors.Join(fmt.Errorf("%s was replaced while it was opened; try again", folder(server)), dir.Close())
	}
	return dir, nil
}

// RemoveFiles removes a server's files, and those of servers beside it that have gone.
func RemoveFiles(server tmux.Server) {
	if removeStale(server, server.PID) == nil {
		_ = syscall.Rmdir(folder(server)) // fails while another server has files there
	}
}

func removeStale(server tmux.Server, also int) error {
	dir, err := openFolder(server)
	if err != nil {
		return err
	}
	defer dir.Close()
	entries, err := fs.ReadDir(dir.FS(), ".")
	for _, entry := range entries {
		prefix, name, _ := strings.Cut(entry.Name(), ".")
		pid, _ := strconv.Atoi(prefix)
		if pid > 0 && slices.Contains(names, name) && !entry.IsDir() && (pid == also || !(tmux.Server{PID: pid}).Alive()) {
			_ = dir.Remove(entry.Name())
		}
	}
	return err
}
