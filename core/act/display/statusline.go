package display

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"tmux-agent-state/tmux"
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
	// HasStrip means that a line which is shown draws the strip.
	HasStrip bool
}

// OwnFormat says what to do about a line that is shown, and that is neither marked nor wrappable.
func (l StatusLine) OwnFormat() Fault {
	return Fault{
		Problem: fmt.Sprintf("session %q has a status-format of its own, with no mark", l.Session),
		Fix:     "put #{E:@agent_mark} inside its #{W:…} loop",
	}
}

type sessionRow struct {
	ID     string `tmux:"session_id"`
	Name   string `tmux:"session_name"`
	Status string `tmux:"status"`
	Tab    string `tmux:"window-status-format"`
	Line0  string `tmux:"status-format[0]"`
	Line1  string `tmux:"status-format[1]"`
	Line2  string `tmux:"status-format[2]"`
	Line3  string `tmux:"status-format[3]"`
	Line4  string `tmux:"status-format[4]"`
}

// StatusLines returns each session's status line.
func StatusLines(ctx context.Context, server tmux.Server) ([]StatusLine, error) {
	printed, err := server.Query(ctx, tmux.Command{"list-sessions", "-F", tmux.Format[sessionRow]()}, tmux.ListClients())
	if errors.Is(err, tmux.ErrNoSession) {
		return nil, nil
	}
	var lines []StatusLine
	for _, row := range tmux.Rows[sessionRow](printed) {
		count, _ := strconv.Atoi(row.Status)
		shown := strings.Join([]string{row.Line0, row.Line1, row.Line2, row.Line3, row.Line4}[:min(max(count, 1), 5)], "")
		_, tabLoop, _ := strings.Cut(shown, "#{W:")
		wrappable := strings.Contains(shown, tabTokens()[0]) || strings.Contains(shown, tabTokens()[2])
		wrapped := strings.Contains(shown, tabTokens()[1]) || strings.Contains(shown, tabTokens()[3])
		lines = append(lines, StatusLine{
			Session: row.Name, Shown: row.Status != "off" && row.Status != "0", Wrappable: wrappable,
			Marked:   wrapped || strings.Contains(tabLoop, "@agent_mark") || wrappable && strings.Contains(row.Tab, "@agent_mark"),
			HasStrip: row.Status != "off" && strings.Contains(shown, rowToken),
			Bypassed: slices.ContainsFunc(tmux.Rows[tmux.Client](printed), func(c tmux.Client) bool {
				return c.Session == row.ID && c.HasPerson() && c.InControlMode()
			}),
		})
	}
	return lines, err
}
