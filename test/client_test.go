package test

import (
	"context"
	"os"
	"strconv"
	"strings"
	"sync"

	"github.com/creack/pty"
)

// client is a tmux client attached on a terminal of its own.
type client struct {
	r    *rig
	name string
	pty  *os.File

	mu     sync.Mutex
	output []byte
}

// attach attaches a client to a session. env is added to its environment.
func (r *rig) attach(session string, env ...string) *client {
	r.t.Helper()
	return r.attachWith(nil, session, env...)
}

// attachWith is attach with flags for tmux.
func (r *rig) attachWith(flags []string, session string, env ...string) *client {
	r.t.Helper()
	ctx, cancel := context.WithCancel(context.Background())
	command := r.command(ctx, "tmux", append(flags, "-u", "-S", r.socket, "attach-session", "-t", session)...)
	command.Env = append(append(command.Env, "TMUX="), env...)
	terminal, err := pty.StartWithSize(command, &pty.Winsize{Cols: 100, Rows: 30})
	must(r.t, err)
	c := &client{r: r, pty: terminal}
	go c.drain()
	r.t.Cleanup(func() {
		cancel()
		_ = command.Wait()
		_ = terminal.Close()
	})
	eventually(r.t, "client attached", true, func() bool {
		c.name = strings.TrimSpace(r.tmux("list-clients", "-F", "#{?#{==:#{client_pid},"+strconv.Itoa(command.Process.Pid)+"},#{client_name},}"))
		return c.name != ""
	})
	return c
}

func (c *client) drain() {
	for buffer := make([]byte, 32<<10); ; {
		n, err := c.pty.Read(buffer)
		c.mu.Lock()
		c.output = append(c.output, buffer[:n]...)
		c.mu.Unlock()
		if err != nil {
			return
		}
	}
}

// received returns every byte that the terminal has been sent.
func (c *client) received() string {
	c.mu.Lock()
	defer c.mu.Unlock()
	return string(c.output)
}

func (c *client) press(keys string) {
	c.r.t.Helper()
	_, err := c.pty.WriteString(keys)
	must(c.r.t, err)
}

// focus tells tmux that the terminal has gained or lost the focus.
func (c *client) focus(focused bool) {
	c.r.t.Helper()
	c.press(map[bool]string{true: "\x1b[I", false: "\x1b[O"}[focused])
	eventually(c.r.t, "client focused", focused, func() bool {
		return strings.Contains(c.r.tmux("list-clients", "-F", "#{?#{==:#{client_name},"+c.name+"},#{client_flags},}"), "focused")
	})
}

// viewer is a client that runs inside a second tmux, so that what it draws can be read back.
type viewer struct{ outer *rig }

// blankViewer returns a screen of some size, with nothing to show yet. lines are added to its tmux's config.
func (r *rig) blankViewer(width, height int, lines ...string) viewer {
	r.t.Helper()
	outer := anotherRig(r.t)
	outer.start(append(lines, "set -g status off")...)
	outer.tmux("resize-window", "-t", "%0", "-x", strconv.Itoa(width), "-y", strconv.Itoa(height))
	return viewer{outer}
}

func (r *rig) view(session string) viewer {
	r.t.Helper()
	return r.viewAt(100, session)
}

// viewAt is view with a width. A client that is resized as it attaches may keep its first size.
func (r *rig) viewAt(width int, session string) viewer {
	r.t.Helper()
	v := r.blankViewer(width, 30, "set -g default-terminal xterm-256color", "set -s escape-time 0")
	v.outer.tmux("respawn-pane", "-k", "-t", "%0", "unset TMUX; exec tmux -u -T RGB -S "+quote(r.socket)+" attach-session -t "+quote(session))
	r.want(session+":", "#{?session_attached,attached,}", "attached")
	return v
}

// screen returns what the client shows. With "-e" it has the colours too.
func (v viewer) screen(flags ...string) string {
	// From 3.6, tmux gives back the tabs with which a program has moved the cursor.
	return strings.ReplaceAll(v.outer.tmux(append([]string{"capture-pane", "-p", "-t", "%0"}, flags...)...), "\t", "  ")
}

// bar returns the last line of the screen.
func (v viewer) bar(flags ...string) string {
	return v.screen(append(flags, "-S", "29", "-E", "29")...)
}

func (v viewer) keys(keys ...string) {
	v.outer.tmux(append([]string{"send-keys", "-t", "%0"}, keys...)...)
}
