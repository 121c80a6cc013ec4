package test

import (
	"bytes"
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"tmux-agent-state/core/observe/proc"
)

// rig is a scratch HOME, an environment built from nothing, and a private tmux server.
type rig struct {
	t      testing.TB
	root   string
	home   string
	socket string
	env    []string
	// serverPID is set while a server runs.
	serverPID int
}

// newRig returns a parallel test's rig, with a running server that has read agents.conf. Its one pane is %0.
func newRig(t testing.TB) *rig {
	r := bareRig(t)
	r.start(sourceLine())
	// tmux runs the hook that binds the keys after it has answered new-session. A list of all tables is slow.
	eventually(t, "our keys", 2, func() int {
		return strings.Count(r.tmux("list-keys", "-T", "prefix"), "/bin/agent-state ")
	})
	return r
}

// bareRig returns a parallel test's rig with no server. Stand-ins for the sound players come first on its PATH.
func bareRig(t testing.TB) *rig {
	if test, ok := t.(*testing.T); ok {
		test.Parallel()
	}
	return anotherRig(t)
}

// anotherRig is bareRig for a test that has one already.
func anotherRig(t testing.TB) *rig {
	root, err := os.MkdirTemp(scratch(), "as") // short, because a socket's path is
	must(t, err)
	root, err = filepath.EvalSymlinks(root)
	must(t, err)
	r := &rig{t: t, root: root, home: root + "/home"}
	r.socket = filepath.Join(root, "tmux-"+strconv.Itoa(os.Getuid()), "default")
	must(t, os.MkdirAll(filepath.Dir(r.socket), 0o700))
	must(t, os.MkdirAll(r.home, 0o755))
	locale := map[string]string{"linux": "C.UTF-8", "darwin": "en_US.UTF-8"}[runtime.GOOS]
	r.env = []string{
		"HOME=" + r.home, "TMUX_TMPDIR=" + root, "TERM=xterm-256color", "LANG=" + locale, "SHELL=/bin/sh",
		"PATH=" + root + "/bin:" + built + "/bin:/usr/bin:/bin",
		"GORACE=atexit_sleep_ms=0 log_path=" + built + "/race",
	}
	for _, player := range []string{"afplay", "pw-play"} {
		r.script(player, `echo "$*" >>`+root+"/sounds")
	}
	if likeAMac() {
		r.standInForAMac()
	}
	must(t, os.Symlink(tmuxPath, root+"/bin/tmux"))
	t.Cleanup(func() {
		r.stop()
		for deadline := time.Now().Add(3 * time.Second); os.RemoveAll(root) != nil && time.Now().Before(deadline); {
			time.Sleep(firstPause)
		}
	})
	return r
}

// start starts the server with a session named main. With lines, they are its config in place of the one in HOME.
func (r *rig) start(lines ...string) {
	r.t.Helper()
	args := []string{"new-session", "-d", "-s", "main", "-x", "100", "-y", "30", "-P", "-F", "#{pid}"}
	if len(lines) > 0 {
		args = append([]string{"-f", r.write(r.root+"/tmux.conf", "set -g default-command /bin/sh\n"+strings.Join(lines, "\n")+"\n")}, args...)
	}
	r.serverPID, _ = strconv.Atoi(r.tmux(args...))
}

// stop ends the server and waits for it: one that is still leaving accepts a new client, and then drops it.
func (r *rig) stop() {
	r.t.Helper()
	pid := r.serverPID
	if pid != 0 {
		_ = syscall.Kill(pid, syscall.SIGCONT)
	}
	r.serverPID = 0
	if _, err := os.Stat(r.socket); err == nil {
		r.run(tmuxPath, "-S", r.socket, "kill-server") // the one on the rig's PATH may be a stand-in
	}
	eventually(r.t, "the server runs", false, func() bool {
		_, alive := proc.Read(pid)
		return alive
	})
}

// setenv adds to the environment of whatever is started from now on.
func (r *rig) setenv(entries ...string) { r.env = append(r.env, entries...) }

// write writes a file, below HOME if the path is relative, and returns its full path.
func (r *rig) write(path, text string) string {
	r.t.Helper()
	path = r.path(path)
	must(r.t, os.MkdirAll(filepath.Dir(path), 0o755))
	must(r.t, os.WriteFile(path, []byte(text), 0o644))
	return path
}

// read returns a file's text, or "" if it has none.
func (r *rig) read(path string) string {
	text, _ := os.ReadFile(r.path(path))
	return string(text)
}

func (r *rig) path(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(r.home, path)
}

func (r *rig) configure(toml string) { r.write(".config/agent-state/config.toml", toml) }

// script puts a shell script on the rig's PATH.
func (r *rig) script(name, body string) string {
	r.t.Helper()
	// A file cannot be run while it is open for writing, as it would be in another test's half-started child.
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	path := r.write(r.root+"/bin/"+name, "#!/bin/sh\n"+body+"\n")
	must(r.t, os.Chmod(path, 0o755))
	return path
}

// command returns a program, found on the rig's PATH, to run as if from pane %0 but not as its child.
func (r *rig) command(ctx context.Context, name string, args ...string) *exec.Cmd {
	command := exec.CommandContext(ctx, r.find(name), args...)
	command.Args[0] = name
	command.Dir, command.Env, command.WaitDelay = r.home, slices.Clone(r.env), time.Second
	if r.serverPID != 0 {
		command.Env = append([]string{"TMUX=" + r.socket + "," + strconv.Itoa(r.serverPID) + ",0", "TMUX_PANE=%0"}, command.Env...)
	}
	return command
}

// find returns the path of a program on the rig's PATH. A missing one gets a path too, so that ours is never searched.
func (r *rig) find(name string) string {
	if strings.Contains(name, "/") {
		return name
	}
	var folders []string
	for _, entry := range r.env {
		if value, isPath := strings.CutPrefix(entry, "PATH="); isPath {
			folders = filepath.SplitList(value)
		}
	}
	for _, folder := range folders {
		if path, err := exec.LookPath(folder + "/" + name); err == nil {
			return path
		}
	}
	return r.root + "/bin/" + name
}

type result struct {
	stdout, stderr string
	code           int
}

func (r *rig) run(name string, args ...string) result { return r.runWith("", name, args...) }

func (r *rig) runWith(stdin, name string, args ...string) result {
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Minute)
	defer cancel()
	var stdout, stderr bytes.Buffer
	command := r.command(ctx, name, args...)
	command.Stdin, command.Stdout, command.Stderr = strings.NewReader(stdin), &stdout, &stderr
	if err := command.Run(); command.ProcessState == nil {
		return result{stderr: err.Error(), code: 127} // as a shell has it
	}
	return result{stdout.String(), stderr.String(), command.ProcessState.ExitCode()}
}

// ok runs a program that must succeed, and returns what it printed without the last newline.
func (r *rig) ok(name string, args ...string) string {
	r.t.Helper()
	got := r.run(name, args...)
	if got.code != 0 {
		r.t.Fatalf("%s %q: exit %d\n%s%s", name, args, got.code, got.stdout, got.stderr)
	}
	return strings.TrimSuffix(got.stdout, "\n")
}

func (r *rig) tmux(args ...string) string {
	r.t.Helper()
	return r.ok("tmux", append([]string{"-u", "-S", r.socket}, args...)...)
}

func (r *rig) report(args ...string) {
	r.t.Helper()
	r.ok("agent-report", args...)
}

// window opens a window that nobody looks at, and returns its pane.
func (r *rig) window(args ...string) string {
	r.t.Helper()
	return r.tmux(append([]string{"new-window", "-d", "-P", "-F", "#{pane_id}"}, args...)...)
}

// split returns a new pane beside another.
func (r *rig) split(pane string) string {
	r.t.Helper()
	return r.tmux("split-window", "-d", "-t", pane, "-P", "-F", "#{pane_id}")
}

// format expands a tmux format for a pane.
func (r *rig) format(pane, format string) string {
	r.t.Helper()
	return r.tmux("display-message", "-p", "-t", pane, format)
}

// sounds returns the arguments of each run of a sound player.
func (r *rig) sounds() []string { return slices.Collect(strings.Lines(r.read(r.root + "/sounds"))) }

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// quote makes text one word for sh, and for tmux.
func quote(text string) string { return "'" + strings.ReplaceAll(text, "'", `'"'"'`) + "'" }
