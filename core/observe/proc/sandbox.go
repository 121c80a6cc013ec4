package proc

import (
	"os"
	"path/filepath"
	"strings"

	"tmux-agent-state/core"
)

// InnerPID returns the pid by which a process knows itself. In a sandbox that is not the one by which we know it.
func InnerPID(pid int) int {
	pids := nestedPIDs(pid)
	return pids[len(pids)-1]
}

// Sandboxed reports whether a process has other pids or other mounts than we have.
func Sandboxed(pid int) bool {
	return len(nestedPIDs(pid)) > len(nestedPIDs(Self())) || root(pid) != ""
}

// Beside returns the live process that another knows by a pid.
func Beside(other, pid int) (core.Process, bool) {
	if InnerPID(other) == other {
		return Read(pid)
	}
	theirs := namespace(other, "pid")
	for _, process := range all() {
		if namespace(process.PID, "pid") == theirs && InnerPID(process.PID) == pid {
			return process, true
		}
	}
	return core.Process{}, false
}

// Namespace names the pids that we have. Two sandboxes that start together have the same pids and start times, but not this.
func Namespace() string { return namespace(Self(), "pid") }

// Translator returns a function that gives our name for a process that was named in a Namespace, or zero if it has ended.
func Translator(from string) func(core.ProcessID) core.ProcessID {
	processes := all()
	return func(inner core.ProcessID) core.ProcessID {
		for _, process := range processes {
			if process.Start != inner.Start {
				continue
			}
			in := namespace(process.PID, "pid")
			if process.PID == inner.PID || InnerPID(process.PID) == inner.PID && (in == from || in == "") {
				return process.ProcessID
			}
		}
		return core.ProcessID{}
	}
}

// Namesakes returns the processes of other sandboxes that know themselves by the same pid as this one, with their arguments.
func Namesakes(pid int) []core.Process {
	var found []core.Process
	inner := InnerPID(pid)
	for _, process := range all() {
		if process.PID != pid && InnerPID(process.PID) == inner {
			found = append(found, detailed(process))
		}
	}
	return found
}

// Path returns where we find the file that a process knows by a path, or will find it once it is made.
// A file that it shares with us keeps its path, which outlasts the process.
func Path(pid int, path string) string {
	root := root(pid)
	if root == "" || !filepath.IsAbs(path) || InSandbox(path) {
		return path
	}
	for part := path; part != "/"; part = filepath.Dir(part) {
		if theirs, err := os.Stat(root + part); err == nil {
			if ours, _ := os.Stat(part); os.SameFile(ours, theirs) {
				return path
			}
			break
		}
	}
	return root + path
}

// InSandbox reports whether a path from Path leads through a process, and so ends with it.
func InSandbox(path string) bool { return strings.HasPrefix(path, "/proc/") }
