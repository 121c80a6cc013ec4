// Package tmux is the only code that runs tmux.
package tmux

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"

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

// Alive reports whether the server's process is still there.
func (s Server) Alive() bool {
	_, alive := proc.Read(s.PID)
	return alive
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
	return s.call(ctx, commands, (*exec.Cmd).Output)
}

// do is Run for commands that print nothing.
func (s Server) do(ctx context.Context, commands ...Command) error {
	_, err := s.Run(ctx, commands...)
	return err
}

// runScript runs any number of commands, of any size, and goes on past those that fail.
func (s Server) runScript(ctx context.Context, commands ...Command) (string, error) {
	return s.source(ctx, script(commands))
}

// each is runScript for commands that print nothing.
func (s Server) each(ctx context.Context, commands []Command) error {
	_, err := s.runScript(ctx, commands...)
	return err
}

// askEach is runScript that returns each command's output apart from the others'.
func (s Server) askEach(ctx context.Context, commands []Command) ([]string, error) {
	var marked []Command
	for _, command := range commands {
		marked = append(marked, Command{"display-message", "-p", rowEnd}, command)
	}
	text, err := s.runScript(ctx, marked...)
	return strings.Split(text, rowEnd)[1:], err
}

var sourceStdin = Command{"source-file", "-"}

// source runs the text of a config file. An empty one costs no run of tmux.
func (s Server) source(ctx context.Context, text string) (string, error) {
	if text == "" {
		return "", nil
	}
	return s.call(ctx, []Command{sourceStdin}, func(client *exec.Cmd) ([]byte, error) {
		client.Stdin = strings.NewReader(text)
		return client.Output()
	})
}
