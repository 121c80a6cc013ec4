package proc

import (
	"os"
	"strconv"
	"strings"
	"syscall"

	"tmux-agent-state/core"
)

// Self returns our pid as /proc has it. A sandbox may have its own pids and still show the host's /proc.
func Self() int {
	link, _ := os.Readlink("/proc/self")
	pid, _ := strconv.Atoi(link)
	return pid
}

// CutOff reports whether we run in a sandbox that a tmux server is outside of, so that it has other pids or other files.
func CutOff(server int, socket string) bool {
	self := Self()
	shares := func(pid int) bool {
		return namespace(pid, "pid") == namespace(self, "pid") && namespace(pid, "mnt") == namespace(self, "mnt")
	}
	if shares(server) && strings.HasPrefix(core.Process{Args: Args(server)}.Program(), "tmux") {
		return false
	}
	// The server may also have ended. If it listens, the kernel gives its pid as we see it, which is 0 if we cannot.
	fd, err := syscall.Socket(syscall.AF_UNIX, syscall.SOCK_STREAM|syscall.SOCK_CLOEXEC|syscall.SOCK_NONBLOCK, 0)
	if err != nil {
		return false
	}
	defer func() { _ = syscall.Close(fd) }()
	if syscall.Connect(fd, &syscall.SockaddrUnix{Name: socket}) != nil {
		return false
	}
	peer, err := syscall.GetsockoptUcred(fd, syscall.SOL_SOCKET, syscall.SO_PEERCRED)
	return err == nil && (peer.Pid == 0 || !shares(int(peer.Pid)))
}

// nestedPIDs returns a process's pid in each namespace that holds it, from ours inwards.
func nestedPIDs(pid int) []int {
	var buffer [16 << 10]byte // the list of groups comes first, and can be long
	return parseNSpid(string(readSmall(file(pid, "status"), buffer[:])), pid)
}

func parseNSpid(status string, pid int) []int {
	_, line, _ := strings.Cut(status, "\nNSpid:")
	line, _, _ = strings.Cut(line, "\n")
	pids := []int{pid}
	for field := range strings.FieldsSeq(strings.TrimPrefix(line, "\t"+strconv.Itoa(pid))) {
		inner, _ := strconv.Atoi(field)
		pids = append(pids, inner)
	}
	return pids
}

// namespace names a process's namespace of one kind, or returns "" if we may not know it.
func namespace(pid int, kind string) string {
	name, _ := os.Readlink(file(pid, "ns/"+kind))
	return name
}

// root returns the folder below which we find a process's files, or "" if it has our mounts.
func root(pid int) string {
	if theirs := namespace(pid, "mnt"); theirs == "" || theirs == namespace(Self(), "mnt") {
		return ""
	}
	return file(pid, "root")
}

// readsTerminal is for a process that a sandbox has cut off from its controlling terminal, as bwrap --new-session does.
func readsTerminal(pid int) bool {
	input, _ := os.Readlink(file(pid, "fd/0"))
	return strings.HasPrefix(input, "/dev/pts/")
}
