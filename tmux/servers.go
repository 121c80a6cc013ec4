package tmux

import (
	"cmp"
	"context"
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
func Supported(version string) bool { return atLeast(version, 3, 2) }

func atLeast(version string, wantMajor, wantMinor int) bool {
	var major, minor int
	_, err := fmt.Sscanf(strings.TrimPrefix(version, "next-"), "%d.%d", &major, &minor)
	return err != nil || major > wantMajor || major == wantMajor && minor >= wantMinor
}

// Sockets returns the server that $TMUX names, and one for each socket in the user's tmux folder. Some may have ended.
func Sockets() []Server {
	var servers []Server
	if current, inside := Current(); inside {
		servers = append(servers, current)
	}
	dir := filepath.Join(cmp.Or(os.Getenv("TMUX_TMPDIR"), "/tmp"), "tmux-"+strconv.Itoa(os.Getuid()))
	dir, _ = filepath.EvalSymlinks(dir) // as tmux does for $TMUX
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		socket := filepath.Join(dir, entry.Name())
		if entry.Type() == fs.ModeSocket && !slices.ContainsFunc(servers, func(s Server) bool { return s.Socket == socket }) {
			servers = append(servers, Server{Socket: socket})
		}
	}
	return servers
}

// Origin is how a server was started.
type Origin struct {
	// Server has the pid as the server itself gives it.
	Server
	Version string
	Home    string
	// Configs are the files that it read at its start, with commas between them.
	Configs string
}

// Origin asks the server about itself. With no error, running is false if nothing listens on the socket.
func (s Server) Origin(ctx context.Context) (origin Origin, running bool, err error) {
	text, err := s.Run(ctx, Command{"display-message", "-p", row("", "pid", "version", "config_files", "socket_path")}, Command{"show-environment", "-g"})
	if err != nil {
		if complaint := err.Error(); strings.Contains(complaint, "no server running") || strings.Contains(complaint, "No such file") {
			err = nil
		}
		return Origin{}, false, err
	}
	fields, environment, _ := strings.Cut(text, rowEnd)
	f := append(strings.Split(fields, separator), "", "", "", "")
	_, home, _ := strings.Cut(environment, "\nHOME=")
	home, _, _ = strings.Cut(home, "\n")
	if f[2] == "3.4" {
		home = strings.ReplaceAll(home, `\$`, "$")
	}
	return Origin{Server: Server{Socket: cmp.Or(s.Socket, f[4]), PID: number(f[1])}, Version: f[2], Configs: f[3], Home: home}, true, nil
}

// Glob returns a pattern for source-file that matches only this path.
func Glob(path string) string {
	return strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`, "]", `\]`).Replace(path)
}

// SourceFile has the server read a config file.
func (s Server) SourceFile(ctx context.Context, path string) error {
	return s.do(ctx, Command{"source-file", Glob(path)})
}

// Environment returns the variables that the server gives to the programs that it starts.
func (s Server) Environment(ctx context.Context) (map[string]string, error) {
	text, err := s.Run(ctx, Command{"show-environment", "-g"})
	variables := map[string]string{}
	for entry := range strings.SplitSeq(text, "\n") {
		if name, value, ok := strings.Cut(entry, "="); ok {
			variables[name] = value
		}
	}
	return variables, err
}
