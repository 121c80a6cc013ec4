// Package tmux is the only code that runs tmux. It runs commands, quotes text and decodes answers, and knows nothing of agents.
package tmux

import (
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
)

// Server is a tmux server. The zero Server is the user's default one.
type Server struct {
	Socket string
	PID    int
	// Program, if set, is the server's own. It is run in place of the PATH's tmux, which may be missing or of another version.
	Program string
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
