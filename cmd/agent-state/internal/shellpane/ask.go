package shellpane

import (
	"context"
	"os/exec"
	"strings"
	"syscall"
	"time"

	"tmux-agent-state/tmux"
)

// Environ returns the variables that a server gives to a new pane's shell, before its start-up files.
func Environ(ctx context.Context, server tmux.Server) (env []string, err error) {
	printed, err := server.Run(ctx, tmux.ShowEnvironment()...)
	for name, value := range tmux.Environment(printed) {
		env = append(env, name+"="+value)
	}
	return env, err
}

// Ask runs a command in a shell like that of a new pane, with no pane, and returns what it and the start-up files print.
func Ask(ctx context.Context, server tmux.Server, dir, command string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, startsIn)
	defer cancel()
	program, err := server.Run(ctx, tmux.Command{"show-options", "-gv", "default-shell"})
	if err != nil {
		return "", err
	}
	env, err := Environ(ctx, server)
	if err != nil {
		return "", err
	}
	shell := exec.CommandContext(ctx, strings.TrimSpace(program), "-l", "-i", "-c", command)
	shell.Dir, shell.WaitDelay = dir, time.Second
	shell.Env = append(env, "TMUX="+server.Socket+",0,0")  // many a start-up file would otherwise start tmux
	shell.SysProcAttr = &syscall.SysProcAttr{Setsid: true} // an interactive shell would take our terminal
	printed, err := shell.Output()
	return string(printed), err
}
