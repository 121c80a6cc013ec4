package tmux

import (
	"context"
	"slices"
	"strings"
)

// StatusLine is what a session's status line does with our mark.
type StatusLine struct {
	Session string
	Shown   bool
	// Marked means that a line which is shown draws the mark, through our wrapper or by the user's own hand.
	Marked bool
	// Wrappable means that it draws tabs in the usual way, so that WrapTabs would mark them.
	Wrappable bool
	// Bypassed means that a person looks at the session in control mode, where tmux draws no status line.
	Bypassed bool
}

// StatusLines returns each session's status line.
func (s Server) StatusLines(ctx context.Context) ([]StatusLine, error) {
	fields := []string{"session_name", "status", "window-status-format",
		"status-format[0]", "status-format[1]", "status-format[2]", "status-format[3]", "status-format[4]"}
	text, err := s.Run(ctx, ifAnySession(Command{"list-clients", "-F", row("client", "session_name", "client_flags", "client_tty")}),
		Command{"list-sessions", "-F", row("", fields...)})
	var lines []StatusLine
	bypassed := map[string]bool{}
	for kind, f := range rows(text) {
		if kind == "client" && len(f) == 3 && hasPerson(f[1], f[2]) && inControlMode(f[1]) {
			bypassed[f[0]] = true
		}
		if len(f) != len(fields) {
			continue
		}
		shown := strings.Join(f[3:3+min(max(number(f[1]), 1), 5)], "")
		_, tabLoop, _ := strings.Cut(shown, "#{W:")
		wrappable := strings.Contains(shown, tabTokens()[0])
		lines = append(lines, StatusLine{
			Session: f[0], Shown: !slices.Contains([]string{"off", "0"}, f[1]), Wrappable: wrappable, Bypassed: bypassed[f[0]],
			Marked: strings.Contains(shown, tabTokens()[1]) || strings.Contains(tabLoop, "@agent_mark") || wrappable && strings.Contains(f[2], "@agent_mark"),
		})
	}
	return lines, err
}
