// Package program runs the outside programs that alerts need, so that none outlives its deadline.
package program

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"tmux-agent-state/core"
	"tmux-agent-state/core/plumbing/paths"
)

// Env holds variables that stand above our own. The nil Env is our own environment.
type Env map[string]string

// Get returns a variable's value.
func (e Env) Get(name string) string { return cmp.Or(e[name], os.Getenv(name)) }

// Expand gives a path that starts with "~/" its home folder.
func (e Env) Expand(path string) string { return paths.Expand(path, e.Get) }

// Find returns the path of a program, which is named by a full path or is on the PATH.
func (e Env) Find(name string) (string, bool) {
	folders := filepath.SplitList(e.Get("PATH"))
	if name = e.Expand(name); filepath.IsAbs(name) {
		folders = []string{"/"}
	}
	for _, folder := range folders {
		if path, err := exec.LookPath(filepath.Join(folder, name)); err == nil && filepath.IsAbs(folder) {
			return path, true
		}
	}
	return "", false
}

// Run runs a program, with no shell, until it ends or ctx does. Its error names the program but no argument.
func (e Env) Run(ctx context.Context, stdin io.Reader, words ...string) error {
	return e.run(ctx, stdin, nil, words)
}

// Output is Run with no input, and returns what the program has printed.
func (e Env) Output(ctx context.Context, words ...string) (string, error) {
	var printed strings.Builder
	err := e.run(ctx, nil, &printed, words)
	return printed.String(), err
}

func (e Env) run(ctx context.Context, stdin io.Reader, stdout io.Writer, words []string) error {
	path, found := e.Find(words[0])
	if !found {
		return fmt.Errorf("%s is not a program on the PATH, nor the full path of one", core.SanitizeLine(words[0]))
	}
	command := exec.CommandContext(ctx, path, words[1:]...)
	command.Env = os.Environ()
	for name, value := range e {
		command.Env = append(command.Env, name+"="+value)
	}
	command.Stdin, command.Stdout, command.SysProcAttr, command.WaitDelay = stdin, stdout, ownGroup(), time.Second
	command.Cancel = func() error { return syscall.Kill(-command.Process.Pid, syscall.SIGKILL) }
	switch err := command.Run(); {
	case err == nil || errors.Is(err, exec.ErrWaitDelay):
		return nil
	case ctx.Err() != nil:
		return fmt.Errorf("%s did not end in time, and was stopped", filepath.Base(path))
	default:
		return fmt.Errorf("%s: %w", filepath.Base(path), err)
	}
}
