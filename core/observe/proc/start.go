package proc

import (
	"os"
	"strconv"
	"syscall"
)

// Start starts a program in a session of its own, holding none of our files but stdout, which may be nil.
// So an agent neither waits for it nor takes it down. os/exec would first start a process to probe the kernel.
func Start(env []string, stdout *os.File, path string, args ...string) (pid int, err error) {
	null, err := os.OpenFile(os.DevNull, os.O_RDWR, 0)
	if err != nil {
		return 0, err
	}
	defer null.Close()
	if stdout == nil {
		stdout = null
	}
	for _, name := range openFiles() { // such as the lock of a script that runs under flock
		if fd, _ := strconv.Atoi(name); fd > 2 {
			syscall.CloseOnExec(fd)
		}
	}
	pid, err = syscall.ForkExec(path, append([]string{path}, args...), &syscall.ProcAttr{
		Dir: "/", Env: env, Files: []uintptr{null.Fd(), stdout.Fd(), null.Fd()}, Sys: &syscall.SysProcAttr{Setsid: true},
	})
	if err != nil {
		return 0, &os.PathError{Op: "start", Path: path, Err: err}
	}
	return pid, nil
}

// openFiles lists our descriptors by name alone. On macOS os.ReadDir stats each, and stops at the runtime's kqueue.
func openFiles() []string {
	folder, err := os.Open("/dev/fd")
	if err != nil {
		return nil
	}
	defer folder.Close()
	names, _ := folder.Readdirnames(0)
	return names
}

// Wait waits for what Start started, and reports whether it succeeded.
func Wait(pid int) bool {
	for {
		var status syscall.WaitStatus
		if _, err := syscall.Wait4(pid, &status, 0, nil); err != syscall.EINTR {
			return err == nil && status.ExitStatus() == 0
		}
	}
}

// Detach is Start for a program whose end does not matter.
func Detach(env []string, path string, args ...string) error {
	pid, err := Start(env, nil, path, args...)
	if err == nil {
		go Wait(pid) // a long-lived caller must leave no zombie
	}
	return err
}
