package tmux

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os/exec"
	"slices"
	"strings"
)

// ErrCutOff means that tmux has cut its answer short at every try.
var ErrCutOff = errors.New("tmux keeps cutting its answer short, as it does on a very busy machine; try again")

// ErrNoSession is what a list gives, in place of being empty, on a server that is kept running with no session.
const ErrNoSession = GoneError("no current target")

// GoneError is tmux's complaint that the target or the server is not there.
type GoneError string

func (e GoneError) Error() string { return "tmux: " + string(e) }

// noServer reports whether nothing listens on the socket. A socket that we may not use could still have a server.
func (e GoneError) noServer() bool {
	return strings.HasPrefix(string(e), "no server running") || strings.Contains(string(e), "No such file")
}

// Forbidden reports whether an error means that we may not connect to the server's socket.
func Forbidden(err error) bool {
	gone, _ := errors.AsType[GoneError](err)
	return strings.Contains(string(gone), "Operation not permitted") || strings.Contains(string(gone), "Permission denied")
}

// ServerEnded reports whether an error comes of the server's end, as after kill-server.
func ServerEnded(err error) bool {
	gone, _ := errors.AsType[GoneError](err)
	return beginsWithAny(string(gone), "no server running", "server exited", "lost server")
}

// failure returns the error of a client that has ended. tmux tells its errors only in words, and only this file reads them.
func failure(ctx context.Context, err error, complaint string) error {
	var missing *fs.PathError
	switch {
	case err == nil || errors.Is(err, exec.ErrWaitDelay):
		return nil
	case ctx.Err() != nil:
		return fmt.Errorf("tmux does not answer: %w", ctx.Err())
	case beginsWithAny(complaint, "can't find", string(ErrNoSession), "no server running", "error connecting", "server exited", "lost server"):
		return GoneError(complaint)
	case errors.Is(err, fs.ErrNotExist) && errors.As(err, &missing) && strings.HasPrefix(missing.Path, "/proc/"):
		return GoneError("server exited") // and its own program with it
	case complaint != "":
		return fmt.Errorf("tmux: %s", complaint)
	}
	return fmt.Errorf("run tmux: %w", err)
}

func beginsWithAny(text string, beginnings ...string) bool {
	return slices.ContainsFunc(beginnings, func(beginning string) bool { return strings.HasPrefix(text, beginning) })
}
