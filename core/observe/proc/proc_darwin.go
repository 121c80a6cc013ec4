package proc

import (
	"time"

	"golang.org/x/sys/unix"

	"tmux-agent-state/core"
)

// Inspect returns a live process, without its arguments. A zombie is not live. Only ErrGone proves that there is none.
func Inspect(pid int) (core.Process, error) {
	info, err := unix.SysctlKinfoProc("kern.proc.pid", pid)
	if isShortage(err) {
		return core.Process{}, err
	}
	if err != nil {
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
	return kinfo{
		pid: info.Proc.P_pid, parent: info.Eproc.Ppid, group: info.Eproc.Pgid, terminal: info.Eproc.Tdev,
		status: info.Proc.P_stat, started: time.Unix(info.Proc.P_starttime.Unix()),
	}.process()
}

// Args returns a process's arguments.
func Args(pid int) []string { return readProcArgs(pid).args }

// Executable returns a path that runs the same program as a process, or "".
func Executable(pid int) string { return readProcArgs(pid).executable }

// Environ returns the environment that a process started with, or nil if we may not read it.
func Environ(pid int) []string { return readProcArgs(pid).env }

func readProcArgs(pid int) procArgs {
	data, _ := unix.SysctlRaw("kern.procargs2", pid)
	return parseProcArgs(data)
}

// Output returns a number that changes when the processes write to their terminal, or false if the system cannot tell.
func Output(_ []int, tty string, _ uint64) (uint64, bool) {
	written := modified(tty)
	return written, settled(written, time.Now())
}

// StartMatches reports whether text, a start time as `ps -o lstart` gives it, can be the process's.
func StartMatches(process core.ProcessID, text string) bool {
	return lstartMatches(time.UnixMicro(int64(process.Start)), text)
}
