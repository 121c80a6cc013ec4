package core

import (
	"path"
	"slices"
	"strings"
)

// ProcessID tells a process from a later one with the same pid.
type ProcessID struct {
	PID   int
	Start uint64 // in the system's own unit
}

// Process is a live process.
type Process struct {
	ProcessID
	Parent   int
	Group    int
	Terminal bool // it has a controlling terminal or, once its Args are read, a terminal as its input
	Stopped  bool
	Args     []string
}

var (
	shells       = []string{"sh", "bash", "dash", "zsh", "fish", "ksh", "ash", "csh", "tcsh", "nu"}
	interpreters = []string{"node", "nodejs", "bun", "deno", "python", "ruby", "perl"}
	// flagsWithValues are those whose value would be taken for the script.
	flagsWithValues = []string{"--rcfile", "--init-file", "-o", "-r", "--require", "--import", "--loader"}
)

// Command returns the program's bare name and then its arguments, looking
// through an interpreter: "node /opt/bin/x.js -v" is "x", "-v". It is never empty.
func (p Process) Command() []string {
	if len(p.Args) == 0 {
		return []string{""}
	}
	args := p.Args[script(p.Args):]
	return append([]string{programName(args[0])}, args[1:]...)
}

// Path returns the program, or the script that it interprets, as the command line names it.
func (p Process) Path() string {
	if len(p.Args) == 0 {
		return ""
	}
	return p.Args[script(p.Args)]
}

// script returns the index of the script that an interpreter's arguments name, or 0.
func script(args []string) int {
	name := strings.ToLower(strings.TrimRight(programName(args[0]), "0123456789."))
	shell := slices.Contains(shells, name)
	if !shell && !slices.Contains(interpreters, name) {
		return 0
	}
	for i := 1; i < len(args); i++ {
		switch arg := args[i]; {
		case arg == "-e" && !shell, len(arg) > 1 && arg[0] == '-' && arg[1] != '-' && strings.Contains(arg, "c"):
			return 0 // what follows is code
		case slices.Contains(flagsWithValues, arg):
			i++
		case arg != "run" && !strings.HasPrefix(arg, "-"):
			return i
		}
	}
	return 0
}

// Program returns the first word of Command.
func (p Process) Program() string { return p.Command()[0] }

// IsShell reports whether the process is a shell that runs no script file.
func (p Process) IsShell() bool { return slices.Contains(shells, p.Program()) }

// RunsInShell reports whether the process is a shell, with or without a script file.
func (p Process) RunsInShell() bool {
	return len(p.Args) > 0 && slices.Contains(shells, programName(p.Args[0]))
}

// programName strips a folder, a login shell's dash, Nix's ".x-wrapped" and a script's ending.
func programName(arg string) string {
	name := strings.TrimLeft(path.Base(arg), "-.")
	for _, suffix := range []string{"-wrapped", ".exe", ".js", ".mjs", ".cjs", ".ts", ".py", ".sh"} {
		name = strings.TrimSuffix(name, suffix)
	}
	return name
}

// Subcommand reports whether the first argument that is not a flag or a flag's value is one of the names.
func (p Process) Subcommand(names ...string) bool {
	args := p.Command()
	for i, arg := range args[1:] {
		if slices.Contains(names, arg) && args[i] != "--prompt" {
			return true
		}
		if !strings.HasPrefix(arg, "-") && !strings.HasPrefix(args[i], "-") {
			break
		}
	}
	return false
}

// ProcessStatus is the condition of an agent's process.
type ProcessStatus int

// A process that has left its pane counts as Dead.
const (
	Running ProcessStatus = iota
	Suspended
	Dead
)

// StatusOf returns the condition of a process that has been read.
func StatusOf(process Process, alive bool) ProcessStatus {
	switch {
	case !alive:
		return Dead
	case process.Stopped:
		return Suspended
	}
	return Running
}
