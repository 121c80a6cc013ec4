// Package proc reads the system's processes without starting any, and starts our own detached.
package proc

import (
	"cmp"
	"errors"
	"os"
	"slices"
	"strings"

	"golang.org/x/sys/unix"

	"tmux-agent-state/core"
)

// ErrGone means that no live process has a pid.
var ErrGone = errors.New("the process has ended")

// isShortage reports whether a read has failed for lack of descriptors or memory, which says nothing about the process.
func isShortage(err error) bool {
	return errors.Is(err, unix.EMFILE) || errors.Is(err, unix.ENFILE) || errors.Is(err, unix.ENOMEM)
}

// Read is Inspect for a caller that can do without a process which cannot be read.
func Read(pid int) (core.Process, bool) {
	process, err := Inspect(pid)
	return process, err == nil
}

// Reread returns a process as it is now, or false if it has ended, whoever has its pid since.
// One that cannot be read just now has only its id.
func Reread(id core.ProcessID) (core.Process, bool) {
	process, err := Inspect(id.PID)
	if isShortage(err) {
		return core.Process{ProcessID: id}, true
	}
	return process, err == nil && process.ProcessID == id
}

// Alive reports whether there is a process with this pid. One that cannot be read just now counts.
func Alive(pid int) bool {
	_, err := Inspect(pid)
	return !errors.Is(err, ErrGone)
}

// OwnerStatus returns the condition of a pane's agent, or of the pane's own process if the record names none.
func OwnerStatus(pane core.Pane) core.ProcessStatus { return OwnerStatusBy(Inspect, pane) }

// OwnerStatusBy is OwnerStatus with another Inspect. A process that cannot be read just now is as the record has it.
func OwnerStatusBy(inspect func(pid int) (core.Process, error), pane core.Pane) core.ProcessStatus {
	process, err := inspect(cmp.Or(pane.Owner.PID, pane.PID))
	switch {
	case err == nil:
		return core.StatusOf(process, pane.Owner.PID == 0 || process.ProcessID == pane.Owner)
	case errors.Is(err, ErrGone):
		return core.Dead
	case pane.Phase == core.PhaseSuspended:
		return core.Suspended
	}
	return core.Running
}

// Neovim returns the Neovim between a pane and its agent, and the job that it runs in the agent's terminal buffer.
func Neovim(pane core.Pane) (editor, job core.Process, ok bool) {
	chain := Ancestors(pane.Owner.PID)
	chain = chain[:slices.IndexFunc(chain, func(p core.Process) bool { return p.PID == pane.PID })+1]
	at := slices.IndexFunc(chain, func(p core.Process) bool { return p.Program() == "nvim" })
	if at < 1 {
		return editor, job, false
	}
	return chain[at], chain[at-1], true
}

// Ancestors returns a process and those above it, nearest first, with their arguments.
func Ancestors(pid int) []core.Process {
	const maxDepth = 64
	var chain []core.Process
	for pid > 0 && len(chain) < maxDepth {
		process, ok := Read(pid)
		if !ok {
			break
		}
		chain, pid = append(chain, detailed(process)), process.Parent
	}
	return chain
}

// Above returns the processes above ours, as Ancestors does.
func Above() []core.Process {
	self, _ := Read(Self())
	return Ancestors(self.Parent)
}

// detailed adds what is too slow to read of every process.
func detailed(process core.Process) core.Process {
	process.Args, process.Terminal = Args(process.PID), process.Terminal || readsTerminal(process.PID)
	return process
}

// Env returns a reader of the environment that a process started with. One that cannot be read has no variable.
func Env(pid int) core.Getenv {
	return func(name string) string { return lookUp(Environ(pid), name) }
}

// EnvOr is Env for finding an agent's files, which are still there when it has ended or hides its environment.
// fallback stands in for an environment that cannot be read.
func EnvOr(pid int, fallback core.Getenv) core.Getenv {
	return func(name string) string {
		if entries := Environ(pid); len(entries) > 0 {
			return lookUp(entries, name)
		}
		return fallback(name)
	}
}

func lookUp(entries []string, name string) string {
	for _, entry := range entries {
		if value, ok := strings.CutPrefix(entry, name+"="); ok {
			return value
		}
	}
	return ""
}

// OverSSH reports whether a process belongs to a login that came over ssh.
func OverSSH(pid int) bool {
	getenv := Env(pid)
	return getenv("SSH_CONNECTION")+getenv("SSH_CLIENT")+getenv("SSH_TTY") != ""
}

func splitNUL(data []byte) []string {
	if text := strings.TrimRight(string(data), "\x00"); text != "" {
		return strings.Split(text, "\x00")
	}
	return nil
}

func modified(path string) uint64 {
	info, err := os.Stat(path)
	if err != nil {
		return 0
	}
	return uint64(info.ModTime().UnixNano())
}

// LastInput returns about when a program last read from a terminal, or zero.
func LastInput(tty string) core.UnixMicro {
	var info unix.Stat_t
	if unix.Stat(tty, &info) != nil {
		return 0
	}
	return core.UnixMicro(info.Atim.Nano() / 1000)
}
