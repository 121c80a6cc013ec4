package proc

import (
	"time"

	"golang.org/x/sys/unix"

	"tmux-agent-state/core"
)

// Values of p_stat and e_tdev, from <sys/proc.h> and <sys/param.h>.
const (
	statusStopped = 4
	statusZombie  = 5
	noDevice      = -1
)

// Inspect returns a live process, without its arguments. A zombie is not live. Only ErrGone proves that there is none.
func Inspect(pid int) (core.Process, error) {
	info, err := unix.SysctlKinfoProc("kern.proc.pid", pid)
	if isShortage(err) {
		return core.Process{}, err
	}
	if err != nil || pid == 0 { // that is the kernel, and to callers no process
		return core.Process{}, ErrGone
	}
	process, alive := fromKernel(info)
	if !alive {
		return core.Process{}, ErrGone
	}
	return process, nil
}

func all() []core.Process {
	infos, _ := unix.SysctlKinfoProcSlice("kern.proc.all")
	var processes []core.Process
	for i := range infos {
		if process, ok := fromKernel(&infos[i]); ok {
			processes = append(processes, process)
		}
	}
	return processes
}

func fromKernel(info *unix.KinfoProc) (core.Process, bool) {
	return core.Process{
		ProcessID: core.ProcessID{PID: int(info.Proc.P_pid), Start: uint64(info.Proc.P_starttime.Nano() / 1000)},
		Parent:    int(info.Eproc.Ppid),
		Group:     int(info.Eproc.Pgid),
		Terminal:  info.Eproc.Tdev != noDevice,
		Stopped:   info.Proc.P_stat == statusStopped,
	}, info.Proc.P_stat != statusZombie
}

// Args returns a process's arguments.
func Args(pid int) []string { return readProcArgs(pid).args }

// Executable returns a path that runs the same program as a process.
func Executable(pid int) string { return readProcArgs(pid).executable }

// Environ returns the environment that a process started with, or nil if we may not read it.
func Environ(pid int) []string { return readProcArgs(pid).env }

func readProcArgs(pid int) procArgs {
	data, _ := unix.SysctlRaw("kern.procargs2", pid)
	return parseProcArgs(data)
}

// Output returns a number that changes when the processes write to their terminal, or false if the system cannot tell.
// The terminal's time may move only once a second, so one that has just moved proves nothing.
func Output(_ []int, tty string, _ uint64) (uint64, bool) {
	written := modified(tty)
	return written, written != 0 && time.Since(time.Unix(0, int64(written))) > 2*time.Second
}

// StartMatches reports whether text, a start time as `ps -o lstart` gives it, can be the process's.
// The text names no time zone, so only its seconds and its distance count.
func StartMatches(process core.ProcessID, text string) bool {
	start, err := time.Parse(time.ANSIC, text)
	actual := time.UnixMicro(int64(process.Start))
	return err != nil || start.Second() == actual.Second() && start.Sub(actual).Abs() < 15*time.Hour
}
