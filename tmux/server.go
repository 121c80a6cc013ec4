// Package tmux is the only code that runs tmux.
package tmux

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"time"

	"tmux-agent-state/core/proc"
)

// Server is a tmux server. The zero Server is the user's default one.
type Server struct {
	Socket string
	PID    int
}

// Current returns the server that $TMUX names, or false outside tmux.
func Current() (Server, bool) {
	fields := strings.Split(os.Getenv("TMUX"), ",")
	if len(fields) < 3 {
		return Server{Socket: fields[0]}, fields[0] != ""
	}
	pid, _ := strconv.Atoi(fields[len(fields)-2])
	socket := strings.Join(fields[:len(fields)-2], ",")
	return Server{Socket: socket, PID: pid}, socket != ""
}

// Environ returns our environment for a program that serves the whole server and belongs to no pane.
func (s Server) Environ() []string {
	env := slices.DeleteFunc(os.Environ(), func(entry string) bool {
		return strings.HasPrefix(entry, "TMUX=") || strings.HasPrefix(entry, "TMUX_PANE=")
	})
	return append(env, fmt.Sprintf("TMUX=%s,%d,-1", s.Socket, s.PID))
}

// Command is a tmux command and its arguments, each taken as it is.
type Command []string

// Run runs commands as one atomic call and returns what they print. It stops at the first that fails.
func (s Server) Run(ctx context.Context, commands ...Command) (string, error) {
	return output(ctx, s.client(ctx, commands), commands[0][0])
}

// Script runs any number of commands, of any size, and goes on past those that fail.
func (s Server) Script(ctx context.Context, commands ...Command) (string, error) {
	return s.source(ctx, script(commands), commands[0][0])
}

func (s Server) source(ctx context.Context, text, step string) (string, error) {
	client := s.client(ctx, []Command{{"source-file", "-"}})
	client.Stdin = strings.NewReader(text)
	return output(ctx, client, step)
}

func output(ctx context.Context, client *exec.Cmd, step string) (string, error) {
	var stdout, stderr bytes.Buffer
	client.Stdout, client.Stderr = &stdout, &stderr
	err := client.Run()
	return stdout.String(), failure(ctx, step, err, stderr.String())
}

func (s Server) client(ctx context.Context, commands []Command) *exec.Cmd {
	args := []string{"-u"} // with no UTF-8 locale, tmux would print "_" for all but ASCII
	if s.Socket != "" {
		args = append(args, "-S", s.Socket)
	}
	for i, command := range commands {
		if i > 0 {
			args = append(args, ";")
		}
		for _, arg := range command {
			if rest, ends := strings.CutSuffix(arg, ";"); ends {
				arg = rest + `\;` // a bare ";" at the end of an argument would end the command
			}
			args = append(args, arg)
		}
	}
	client := exec.CommandContext(ctx, "tmux", args...)
	if client.Err != nil && s.PID > 1 { // a hook's PATH need not hold tmux
		client.Path, client.Err = proc.Executable(s.PID), nil
	}
	// The client lends its streams to the server, so a hung server keeps them open after the client is killed.
	client.WaitDelay = 100 * time.Millisecond
	return client
}

// GoneError is tmux's complaint that the target or the server is not there.
type GoneError string

func (e GoneError) Error() string { return "tmux: " + string(e) }

var goneWords = []string{"can't find", "no server running", "error connecting", "server exited", "lost server"}

func failure(ctx context.Context, step string, err error, stderr string) error {
	complaint, _, _ := strings.Cut(stderr, "\n")
	switch {
	case err == nil || errors.Is(err, exec.ErrWaitDelay):
		return nil
	case ctx.Err() != nil:
		return fmt.Errorf("tmux does not answer: %w", ctx.Err())
	case slices.ContainsFunc(goneWords, func(words string) bool { return strings.HasPrefix(complaint, words) }):
		return GoneError(complaint)
	case complaint != "":
		return fmt.Errorf("tmux: %s", complaint)
	}
	return fmt.Errorf("tmux %s: %w", step, err)
}
