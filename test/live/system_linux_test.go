//go:build live

package live

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"

	"tmux-agent-state/core/observe/proc"
)

// networkNamespaces lists the ways to start a process with no network: as root, and as anyone else.
func networkNamespaces() []*syscall.SysProcAttr {
	return []*syscall.SysProcAttr{
		{Cloneflags: unix.CLONE_NEWNET},
		{
			Cloneflags:  unix.CLONE_NEWNET | unix.CLONE_NEWUSER,
			UidMappings: []syscall.SysProcIDMap{{HostID: os.Getuid(), Size: 1}},
			GidMappings: []syscall.SysProcIDMap{{HostID: os.Getgid(), Size: 1}},
		},
	}
}

func raiseLoopback() error {
	request, err := unix.NewIfreq("lo")
	if err != nil {
		return err
	}
	socket, err := unix.Socket(unix.AF_INET, unix.SOCK_DGRAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return err
	}
	defer func() { _ = unix.Close(socket) }()
	request.SetUint16(unix.IFF_UP)
	return unix.IoctlIfreq(socket, unix.SIOCSIFFLAGS, request)
}

// processesIn lists the processes whose program, working directory or HOME is in dir.
func processesIn(dir string) []int {
	var pids []int
	entries, _ := os.ReadDir("/proc")
	for _, entry := range entries {
		inside := func(link string) bool {
			target, _ := os.Readlink(filepath.Join("/proc", entry.Name(), link))
			return strings.HasPrefix(target+"/", dir+"/")
		}
		pid, err := strconv.Atoi(entry.Name())
		if err == nil && (slices.ContainsFunc([]string{"exe", "cwd"}, inside) || strings.HasPrefix(proc.Env(pid)("HOME"), dir+"/")) {
			pids = append(pids, pid)
		}
	}
	return pids
}
