package tmux

import (
	"errors"
	"fmt"
	"strings"
	"syscall"
	"time"
)

// Client is an attached client. It is a row of list-clients.
type Client struct {
	Name     string `tmux:"client_name"`
	PID      int    `tmux:"client_pid"`
	Flags    string `tmux:"client_flags"`
	TTY      string `tmux:"client_tty"`
	Term     string `tmux:"client_termname"`
	TermType string `tmux:"client_termtype"` // what the terminal says it is, if it was asked and answered
	LastKey  int64  `tmux:"client_activity"` // in Unix seconds
	Session  string `tmux:"session_id"`
	Window   string `tmux:"window_id"`
	Pane     string `tmux:"pane_id"`
	Zoomed   bool   `tmux:"window_zoomed_flag"`
}

// ListClients prints each Client.
func ListClients() Command { return Command{"list-clients", "-F", Format[Client]()} }

// HasPerson reports whether a person may be looking. In control mode, iTerm2's client has a terminal and a tool's has none.
func (c Client) HasPerson() bool { return c.TTY != "" && !strings.Contains(c.Flags, "suspended") }

// InControlMode reports whether tmux sends the client words to act on, and draws nothing for it.
func (c Client) InControlMode() bool { return strings.Contains(c.Flags, "control-mode") }

// Shows reports whether a person has a pane of a window before them.
func (c Client) Shows(window, pane string) bool {
	return c.HasPerson() && strings.Contains(c.Flags, "focused") && c.Window == window && (!c.Zoomed || c.Pane == pane)
}

// InTmux reports whether the client's terminal has said that it is a pane of another tmux.
func (c Client) InTmux() bool { return strings.HasPrefix(c.TermType, "tmux") }

// Write writes to the client's terminal, past tmux. It gives up on one that takes nothing in, as when its ssh link has died.
func (c Client) Write(text string) error {
	const patience, again = 2 * time.Second, 20 * time.Millisecond
	fd, err := syscall.Open(c.TTY, syscall.O_WRONLY|syscall.O_NOCTTY|syscall.O_NONBLOCK|syscall.O_CLOEXEC, 0)
	if err != nil {
		return fmt.Errorf("open %q: %w", c.TTY, err)
	}
	defer syscall.Close(fd)
	for start := time.Now(); time.Since(start) < patience; time.Sleep(again) {
		n, err := syscall.Write(fd, []byte(text))
		if err != nil && !errors.Is(err, syscall.EAGAIN) && !errors.Is(err, syscall.EINTR) {
			return fmt.Errorf("write %q: %w", c.TTY, err)
		}
		if text = text[max(n, 0):]; text == "" {
			return nil
		}
	}
	return fmt.Errorf("the terminal on %s takes nothing in", c.TTY)
}
