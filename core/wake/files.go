package wake

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"

	"tmux-agent-state/tmux"
)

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
	if err := makeFolder(server); err != nil {
		return nil, err
	}
	return os.OpenFile(File(server, name), os.O_RDWR|os.O_CREATE, 0o600)
}

// makeFolder creates File's folder. A socket may lie in a shared folder such as /tmp, so it must be our own.
func makeFolder(server tmux.Server) error {
	dir := folder(server)
	if err := os.Mkdir(dir, 0o700); err != nil && !os.IsExist(err) {
		return err
	}
	var stat syscall.Stat_t
	if syscall.Lstat(dir, &stat) != nil || stat.Mode&syscall.S_IFMT != syscall.S_IFDIR || int(stat.Uid) != os.Getuid() {
		return fmt.Errorf("%s is not a folder of this user's; remove it", dir)
	}
	return nil
}

// RemoveFiles removes a server's files, and those of servers beside it that have gone.
func RemoveFiles(server tmux.Server) {
	removeStale(server, server.PID)
	_ = os.Remove(folder(server)) // fails while another server has files there
}

func removeStale(server tmux.Server, also int) {
	entries, _ := os.ReadDir(folder(server))
	for _, entry := range entries {
		prefix, _, _ := strings.Cut(entry.Name(), ".")
		if pid, err := strconv.Atoi(prefix); err == nil {
			if !(tmux.Server{PID: pid}).Alive() || pid == also {
				_ = os.RemoveAll(filepath.Join(folder(server), entry.Name()))
			}
		}
	}
}
