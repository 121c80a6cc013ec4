package tmux

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"tmux-agent-state/core/proc"
)

// call has drive run a client with these commands. It is the tmux on our PATH or, if there
// is none or the server cannot talk to that version, the server's own program.
func (s Server) call(ctx context.Context, commands []Command, drive func(*exec.Cmd) ([]byte, error)) (string, error) {
	try := func(program string) (string, string, error) {
		var stderr bytes.Buffer
		client := exec.CommandContext(ctx, program, s.arguments(commands)...)
		// The client lends its streams to the server, so a hung server keeps them open after the client is killed.
		client.Stderr, client.WaitDelay = &stderr, 100*time.Millisecond
		printed, err := drive(client)
		complaint, _, _ := strings.Cut(stderr.String(), "\n")
		return string(printed), complaint, err
	}
	printed, complaint, err := try("tmux")
	if errors.Is(err, exec.ErrNotFound) || printed == "" && beginsWithAny(complaint, "server exited unexpectedly", "protocol version") {
		if args := proc.Args(s.PID); len(args) > 0 && strings.HasPrefix(filepath.Base(args[0]), "tmux") {
			printed, complaint, err = try(proc.Executable(s.PID))
		}
	}
	return printed, failure(ctx, err, complaint)
}

func (s Server) arguments(commands []Command) []string {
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
	return args
}

// GoneError is tmux's complaint that the target or the server is not there.
type GoneError string

func (e GoneError) Error() string { return "tmux: " + string(e) }

func failure(ctx context.Context, err error, complaint string) error {
	switch {
	case err == nil || errors.Is(err, exec.ErrWaitDelay):
		return nil
	case ctx.Err() != nil:
		return fmt.Errorf("tmux does not answer: %w", ctx.Err())
	case beginsWithAny(complaint, "can't find", "no server running", "error connecting", "server exited", "lost server"):
		return GoneError(complaint)
	case complaint != "":
		return fmt.Errorf("tmux: %s", complaint)
	}
	return fmt.Errorf("run tmux: %w", err)
}

func beginsWithAny(text string, beginnings ...string) bool {
	return slices.ContainsFunc(beginnings, func(beginning string) bool { return strings.HasPrefix(text, beginning) })
}
