package tmux

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// Version returns the version of the tmux on PATH, such as "3.3a".
func Version(ctx context.Context) (string, error) {
	text, err := exec.CommandContext(ctx, "tmux", "-V").Output()
	return strings.TrimSpace(strings.TrimPrefix(string(text), "tmux ")), failure(ctx, err, "")
}

// Supported reports whether a version is 3.2 or later. One with no number, such as "master", passes.
func Supported(version string) bool { return since3(version, 2) }

// since3 reports whether a version is 3.minor or later.
func since3(version string, wantMinor int) bool {
	var major, minor int
	_, err := fmt.Sscanf(strings.TrimPrefix(version, "next-"), "%d.%d", &major, &minor)
	return err != nil || major > 3 || major == 3 && minor >= wantMinor
}

// DefaultSocket returns where the user's default server listens, or would.
func DefaultSocket() string {
	dir := cmp.Or(os.Getenv("TMUX_TMPDIR"), "/tmp")
	if resolved, err := filepath.EvalSymlinks(dir); err == nil { // as tmux does for $TMUX
		dir = resolved
	}
	return filepath.Join(dir, "tmux-"+strconv.Itoa(os.Getuid()), "default")
}

// Sockets returns the server that $TMUX names, and one for each socket in the user's tmux folder. Some may have ended.
func Sockets() []Server {
	var servers []Server
	if current, inside := Current(); inside {
		servers = append(servers, current)
	}
	dir := filepath.Dir(DefaultSocket())
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		socket := filepath.Join(dir, entry.Name())
		if entry.Type() == fs.ModeSocket && !slices.ContainsFunc(servers, func(s Server) bool { return s.Socket == socket }) {
			servers = append(servers, Server{Socket: socket})
		}
	}
	return servers
}

// Info is how a server was started.
type Info struct {
	// Server has the pid as the server itself gives it.
	Server  Server
	PID     int    `tmux:"pid"`
	Socket  string `tmux:"socket_path"`
	Version string `tmux:"version"`
	// Configs are the files that it read at its start, with commas between them.
	Configs string `tmux:"config_files"`
	Env     map[string]string
}

// Info asks the server about itself. With no error, running is false if nothing listens on the socket.
func (s Server) Info(ctx context.Context) (info Info, running bool, err error) {
	printed, err := s.Query(ctx, append(ShowEnvironment(), Print[Info]())...)
	if gone, ok := errors.AsType[GoneError](err); ok && gone.noServer() {
		return Info{}, false, nil
	}
	info = Row[Info](printed)
	info.Server, info.Env = Server{Socket: cmp.Or(s.Socket, info.Socket), PID: info.PID}, Environment(printed)
	return info, err == nil, err
}

// Glob returns a pattern for source-file that matches only this path.
func Glob(path string) string {
	return strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`, "]", `\]`).Replace(path)
}
