package tmux

import (
	"context"
	"strings"
)

// Option returns a global option, or "".
func (s Server) Option(ctx context.Context, name string) (string, error) {
	value, err := s.Run(ctx, Command{"show-options", "-gqv", name})
	return strings.TrimSuffix(value, "\n"), err
}

// SetGlobal sets a global option, or unsets it if value is empty.
func SetGlobal(option, value string) Command {
	if value == "" {
		return Command{"set-option", "-gu", option}
	}
	return Command{"set-option", "-g", option, value}
}

// SetOnPane is SetGlobal for a pane's option.
func SetOnPane(pane, option, value string) Command {
	if value == "" {
		return Command{"set-option", "-pu", "-t", pane, option}
	}
	return Command{"set-option", "-p", "-t", pane, option, value}
}

// Require returns a command that fails, and so ends its line, unless a condition holds in a pane.
// It stands in for if-shell, because tmux never frees the commands that are given to that.
func Require(pane, condition string) Command {
	return Command{"show-options", "-sv", "-t", pane, "#{?#{&&:#{==:#{pane_id}," + pane + "}," + condition + "},exit-empty," + unmet + "}"}
}

// unmet is no option, so that asking for it fails.
const unmet = "condition-unmet"

// Equals returns the condition that a variable has a value.
func Equals(variable, value string) string { return "#{==:#{" + variable + "}," + Literal(value) + "}" }

type environmentMark struct{}

// ShowEnvironment prints the variables that the server gives to the programs that it starts.
func ShowEnvironment() []Command {
	return []Command{Print[environmentMark](), {"show-environment", "-g"}, Print[environmentMark]()}
}

// Environment returns what ShowEnvironment has printed, or nil.
func Environment(printed string) map[string]string {
	parts := strings.Split(printed, rowStart[environmentMark]())
	if len(parts) != 3 {
		return nil
	}
	version, entries, _ := strings.Cut(parts[1], rowEnd)
	variables := map[string]string{}
	for entry := range strings.SplitSeq(unescape(strings.Clone(entries), version), "\n") {
		if name, value, ok := strings.Cut(entry, "="); ok {
			variables[name] = value
		}
	}
	return variables
}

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
