//go:build live

package live

import (
	"embed"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

//go:embed testdata
var fixtures embed.FS

// object is a JSON object.
type object = map[string]any

// scratch is a throwaway HOME, with an environment that inherits nothing.
type scratch struct {
	t        *testing.T
	root     string // holds all the rest
	home     string
	project  string // where the agent runs
	agentDir string // where the agent is installed
	env      map[string]string
}

func newScratch(t *testing.T, a *agent) *scratch {
	// Codex wants its home outside /tmp, and socket paths must be short.
	parent, err := filepath.EvalSymlinks("/var/tmp")
	must(t, err)
	root, err := os.MkdirTemp(parent, "live")
	must(t, err)
	s := &scratch{t: t, root: root, home: root + "/home", project: root + "/home/project"}
	t.Cleanup(s.remove)

	s.agentDir, err = agentDir(a)
	must(t, err)
	for _, dir := range []string{"bin", "tmp", "sounds", "hooks", "home/project"} {
		must(t, os.MkdirAll(filepath.Join(root, dir), 0o700))
	}
	s.env = map[string]string{
		"HOME": s.home, "USER": "user", "SHELL": "/bin/bash", "TERM": "xterm-256color", "LANG": "C.UTF-8",
		"TMPDIR": root + "/tmp", "TMUX_TMPDIR": root + "/tmp", "XDG_RUNTIME_DIR": root + "/tmp",
		"PATH": strings.Join([]string{root + "/bin", s.agentDir + "/node_modules/.bin", s.home + "/.local/bin", "/usr/bin", "/bin"}, ":"),
	}
	s.fillBin()
	return s
}

// fillBin puts the chosen node and tmux first on PATH, with stand-ins for the sound players.
func (s *scratch) fillBin() {
	node, err := findNode()
	must(s.t, err)
	must(s.t, os.Symlink(node, s.root+"/bin/node"))
	tmux, err := exec.LookPath(*tmuxProgram)
	must(s.t, err)
	tmux, err = filepath.Abs(tmux)
	must(s.t, err)
	must(s.t, os.Symlink(tmux, s.root+"/bin/tmux"))
	for _, player := range []string{"pw-play", "paplay", "afplay"} {
		s.copy("player.sh", "../bin/"+player)
	}
}

func (s *scratch) environ() []string {
	var list []string
	for name, value := range s.env {
		list = append(list, name+"="+value)
	}
	return list
}

func (s *scratch) command(name string, args ...string) *exec.Cmd {
	cmd := exec.Command(name, args...)
	cmd.Env, cmd.Dir = s.environ(), s.root
	return cmd
}

// write creates a file. Like copy and writeJSON, it takes a path relative to HOME.
func (s *scratch) write(path, text string) {
	path = filepath.Join(s.home, path)
	must(s.t, os.MkdirAll(filepath.Dir(path), 0o700))
	must(s.t, os.WriteFile(path, []byte(text), 0o700))
}

func (s *scratch) writeJSON(path string, value object) {
	s.write(path, toJSON(value))
}

func (s *scratch) copy(fixture, path string) {
	text, err := fixtures.ReadFile("testdata/" + fixture)
	must(s.t, err)
	s.write(path, string(text))
}

// remove also kills whatever still runs there, such as Codex's daemon.
func (s *scratch) remove() {
	deadline := time.Now().Add(patience)
	for pids := processesIn(s.root); len(pids) > 0; pids = processesIn(s.root) {
		if time.Now().After(deadline) {
			s.t.Errorf("processes %v will not die", pids)
			break
		}
		for _, pid := range pids {
			_ = syscall.Kill(pid, syscall.SIGKILL) // it may have just ended
		}
		time.Sleep(pollInterval)
	}
	must(s.t, os.RemoveAll(s.root))
}

// toJSON leaves <, > and & as they are, so that recordings stay readable.
func toJSON(value any) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		panic(err)
	}
	return strings.TrimSuffix(text.String(), "\n")
}
