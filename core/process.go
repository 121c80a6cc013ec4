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
	Terminal bool // it has a controlling terminal
	Stopped  bool
	Args     []string
}

var (
	shells       = []string{"sh", "bash", "dash", "zsh", "fish", "ksh", "ash", "csh", "tcsh", "nu"}
	interpreters = []string{"node", "nodejs", "bun", "deno", "python", "ruby", "perl"}
)

// Command returns the program's bare name and then its arguments, looking
// through an interpreter: "node /opt/bin/x.js -v" is "x", "-v". It is never empty.
func (p Process) Command() []string {
	if len(p.Args) == 0 {
		return []string{""}
	}
	args, name := p.Args, programName(p.Args[0])
	shell := slices.Contains(shells, name)
	if shell || slices.Contains(interpreters, strings.ToLower(strings.TrimRight(name, "0123456789."))) {
		for i, arg := range args[1:] {
			if arg == "-e" && !shell || strings.HasPrefix(arg, "-") && !strings.HasPrefix(arg, "--") && strings.Contains(arg, "c") {
				break // what follows is code, not a script's name
			}
			if !strings.HasPrefix(arg, "-") {
				args, name = args[i+1:], programName(arg)
				break
			}
		}
	}
	return append([]string{name}, args[1:]...)
}

// Program returns the first word of Command.
func (p Process) Program() string { return p.Command()[0] }

// IsShell reports whether the process is a shell that runs no script file.
func (p Process) IsShell() bool { return slices.Contains(shells, p.Program()) }

// programName strips a folder, a login shell's dash, Nix's ".x-wrapped" and a script's ending.
func programName(arg string) string {
	name := strings.TrimLeft(path.Base(arg), "-.")
	for _, suffix := range []string{"-wrapped", ".exe", ".js", ".mjs", ".cjs", ".ts", ".py", ".sh"} {
		name = strings.TrimSuffix(name, suffix)
	}
	return name
}
