package proc

// This file reads what macOS tells of a process. It is built on every system, so that its tests run everywhere.

import (
	"bytes"
	"encoding/binary"
	"slices"
	"time"

	"tmux-agent-state/core"
)

// kinfo is our part of struct kinfo_proc.
type kinfo struct {
	pid, parent, group, terminal int32
	status                       int8
	started                      time.Time
}

// process returns false for a zombie, and for the kernel, whose pid is 0.
func (k kinfo) process() (core.Process, bool) {
	const stopped, zombie, noDevice = 4, 5, -1 // from <sys/proc.h> and <sys/param.h>
	return core.Process{
		ProcessID: core.ProcessID{PID: int(k.pid), Start: uint64(k.started.UnixMicro())},
		Parent:    int(k.parent),
		Group:     int(k.group),
		Terminal:  k.terminal != noDevice,
		Stopped:   k.status == stopped,
	}, k.status != zombie && k.pid != 0
}

// taskInfo is struct proc_taskinfo.
type taskInfo [96]byte

// resident returns pti_resident_size, which follows the virtual size.
func (t *taskInfo) resident() int64 { return int64(binary.NativeEndian.Uint64(t[8:])) }

type procArgs struct {
	executable string
	args, env  []string
}

// parseProcArgs reads kern.procargs2: a 32-bit count of arguments, the executable's path, NULs for padding, the
// arguments, then the environment. A program that sets its title, as Node's do, leaves NULs where its arguments were.
func parseProcArgs(data []byte) procArgs {
	if len(data) < 4 {
		return procArgs{}
	}
	executable, rest, _ := bytes.Cut(data[4:], []byte{0})
	if !bytes.HasPrefix(executable, []byte("/")) { // from our folder, "./tmux" would be another program
		executable = nil
	}
	words := splitNUL(bytes.TrimLeft(rest, "\x00"))
	count := min(int(binary.NativeEndian.Uint32(data)), len(words))
	args, env := words[:count:count], words[count:]
	for len(args) > 0 && args[len(args)-1] == "" {
		args = args[:len(args)-1]
	}
	return procArgs{string(executable), args, slices.DeleteFunc(env, func(entry string) bool { return entry == "" })}
}

// settled reports whether a terminal's time of writing, in nanoseconds, would show a further write.
// That time may move only once a second, so one that has just moved proves nothing.
func settled(written uint64, now time.Time) bool {
	return written != 0 && now.Sub(time.Unix(0, int64(written))) > 2*time.Second
}

// lstartMatches reports whether text, as `ps -o lstart` gives it, can be a start time.
// The text names no time zone, so only its seconds and its distance count.
func lstartMatches(actual time.Time, text string) bool {
	start, err := time.Parse(time.ANSIC, text)
	return err != nil || start.Second() == actual.Second() && start.Sub(actual).Abs() < 15*time.Hour
}
