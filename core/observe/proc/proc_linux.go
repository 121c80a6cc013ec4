package proc

import (
	"bytes"
	"os"
	"strconv"
	"syscall"

	"tmux-agent-state/core"
)

// Inspect returns a live process, without its arguments. A zombie is not live. Only ErrGone proves that there is none.
func Inspect(pid int) (core.Process, error) {
	var buffer [512]byte
	stat, err := tryReadSmall(file(pid, "stat"), buffer[:])
	if isShortage(err) {
		return core.Process{}, err
	}
	// The name, in brackets, may hold anything. proc_pid_stat(5) numbers the fields from 1.
	process, number := core.Process{ProcessID: core.ProcessID{PID: pid}}, 2
	for field := range bytes.FieldsSeq(stat[bytes.LastIndexByte(stat, ')')+1:]) {
		switch number++; number {
		case 3:
			if field[0] == 'Z' || field[0] == 'X' {
				return core.Process{}, ErrGone
			}
			process.Stopped = field[0] == 'T'
		case 4:
			process.Parent, _ = strconv.Atoi(string(field))
		case 5:
			process.Group, _ = strconv.Atoi(string(field))
		case 7:
			process.Terminal = string(field) != "0"
		case 22:
			process.Start, _ = strconv.ParseUint(string(field), 10, 64)
			return process, nil
		}
	}
	return core.Process{}, ErrGone
}

// Args returns a process's arguments.
func Args(pid int) []string {
	var buffer [4096]byte
	line := readSmall(file(pid, "cmdline"), buffer[:])
	if len(line) == len(buffer) {
		line, _ = os.ReadFile(file(pid, "cmdline"))
	}
	return splitNUL(line)
}

// Executable returns a path that runs the same program as a process.
func Executable(pid int) string { return file(pid, "exe") }

// Output returns a number that changes when the processes write to their terminal, or false if the system cannot tell.
// Linux moves a terminal's time only every eight seconds, so this counts the bytes that they have written.
// If those are fewer than least, some other process is taken to do the writing.
func Output(pids []int, tty string, least uint64) (uint64, bool) {
	var buffer [256]byte
	total, known := uint64(0), false
	for _, pid := range pids {
		if _, rest, ok := bytes.Cut(readSmall(file(pid, "io"), buffer[:]), []byte("wchar: ")); ok {
			digits, _, _ := bytes.Cut(rest, []byte("\n"))
			written, _ := strconv.ParseUint(string(digits), 10, 64)
			total, known = total+written, true
		}
	}
	return total + modified(tty), known && total >= least
}

// StartMatches reports whether text, a start time as /proc gives it, can be the process's.
func StartMatches(process core.ProcessID, text string) bool {
	start, err := strconv.ParseUint(text, 10, 64)
	return err != nil || start == process.Start
}

// Environ returns the environment that a process started with, or nil if we may not read it.
func Environ(pid int) []string {
	data, _ := os.ReadFile(file(pid, "environ"))
	return splitNUL(data)
}

func all() []core.Process {
	dir, err := os.Open("/proc")
	if err != nil {
		return nil
	}
	defer dir.Close()
	names, _ := dir.Readdirnames(-1)
	var processes []core.Process
	for _, name := range names {
		if pid, err := strconv.Atoi(name); err == nil {
			if process, ok := Read(pid); ok {
				processes = append(processes, process)
			}
		}
	}
	return processes
}

func file(pid int, name string) string { return "/proc/" + strconv.Itoa(pid) + "/" + name }

// readSmall takes three system calls where os.ReadFile takes ten, and it runs for every agent on every beat.
func readSmall(path string, buffer []byte) []byte {
	data, _ := tryReadSmall(path, buffer)
	return data
}

func tryReadSmall(path string, buffer []byte) ([]byte, error) {
	fd, err := syscall.Open(path, syscall.O_RDONLY|syscall.O_CLOEXEC, 0)
	if err != nil {
		return nil, err
	}
	n, err := syscall.Read(fd, buffer)
	_ = syscall.Close(fd)
	return buffer[:max(n, 0)], err
}
