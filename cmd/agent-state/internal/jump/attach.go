package jump

import (
	"context"
	"errors"

	"tmux-agent-state/cmd/agent-state/internal/roster"
	"tmux-agent-state/core"
	"tmux-agent-state/core/plumbing/lang"
	"tmux-agent-state/tmux"
)

// keepFailure runs its arguments after the first. If they fail, it shows the first and keeps the window open.
// With job control, tmux names the window after the program and not after the shell.
const keepFailure = `set -m; advice=$1; shift; "$@" || { printf '\n%s\n' "$advice"; read -r _; }`

type newPaneRow struct {
	ID     string `tmux:"pane_id"`
	Window string `tmux:"window_id"`
}

// attach opens a session that has no pane in a new window of the client's session, and returns its pane.
// The window does not get the session's name, because the person can go on to another session in it.
func attach(ctx context.Context, agents roster.Roster, client Client, session core.Pane) (core.Pane, error) {
	program, err := agents.AttachCommand(ctx, session)
	if err != nil {
		return core.Pane{}, err
	}
	if program == nil {
		return core.Pane{}, errors.New(lang.Textf("%s has ended.", session.Name()))
	}
	command := tmux.Command{"new-window", "-d", "-P", "-F", tmux.Format[newPaneRow](), "-c", tmux.Literal(session.Dir)}
	if client.Session != "" {
		command = append(command, "-t", client.Session+":")
	}
	command = append(command, "/bin/sh", "-c", keepFailure, "sh", lang.Text("Press Enter to close this window."))
	printed, err := agents.Server.Run(ctx, append(command, program...))
	row := tmux.Row[newPaneRow](printed)
	return core.Pane{ID: row.ID, WindowID: row.Window, Label: session.Name()}, err
}
