package restore

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"tmux-agent-state/cmd/agent-state/internal/shellpane"
	"tmux-agent-state/core"
	"tmux-agent-state/core/keep/saved"
	"tmux-agent-state/core/keep/store"
	"tmux-agent-state/core/observe/proc"
	"tmux-agent-state/tmux"
)

// place is the pane in which an agent is to start.
type place struct {
	server tmux.Server
	Pane   string
	shell  int
	// made is false for a pane that tmux-resurrect has brought back.
	made bool
}

type placeRow struct {
	Server    int    `tmux:"pid"`
	Pane      string `tmux:"pane_id"`
	Shell     int    `tmux:"pane_pid"`
	SessionID string `tmux:"session_id"`
	Session   string `tmux:"session_name"`
	WindowID  string `tmux:"window_id"`
	Index     int    `tmux:"window_index"`
	Agent     string `tmux:"@agent_state"`
	// Was is the window for which restore has made this one.
	Was string `tmux:"@agent_was"`
}

// findPlace returns the agent's pane if tmux-resurrect has brought it back, and else a new one.
func findPlace(ctx context.Context, server tmux.Server, agent saved.Agent) (place, error) {
	var rows []placeRow
	if server.PID != 0 {
		snapshot, err := store.Read(ctx, server, "", tmux.Command{"list-panes", "-a", "-F", tmux.Format[placeRow]()})
		if err != nil {
			return place{}, err
		}
		for _, pane := range snapshot.Panes {
			same := pane.Session == agent.Session && pane.WindowIndex == agent.WindowIndex && pane.Index == agent.PaneIndex
			if same && pane.Dir == agent.Dir && resurrected(pane) && shellpane.Await(ctx, patience, func() bool { return shellpane.Idle(pane.PID) }) {
				return place{server: server, Pane: pane.ID, shell: pane.PID}, nil
			}
		}
		rows = tmux.Rows[placeRow](snapshot.Printed)
	} else if err := os.MkdirAll(filepath.Dir(server.Socket), 0o700); err != nil { // a restart empties /tmp
		return place{}, err
	}

	was := fmt.Sprint(agent.Server.Process, agent.Session, agent.WindowIndex)
	create := func(command ...string) (place, error) {
		printed, err := server.Run(ctx, append(command, "-d", "-c", tmux.Literal(agent.Dir), "-P", "-F", tmux.Format[placeRow]()))
		row := tmux.Row[placeRow](printed)
		server.PID = row.Server
		return place{server: server, Pane: row.Pane, shell: row.Shell, made: true}, err
	}
	sameServer := agent.Server == saved.Identify(server)
	for _, row := range slices.Backward(rows) {
		if row.Was == was || sameServer && row.WindowID == agent.WindowID && row.Agent != "" {
			if beside, err := create("split-window", "-h", "-t", row.Pane); err == nil { // the window may have no room
				return beside, server.Exec(ctx, tmux.Command{"select-layout", "-E", "-t", beside.Pane})
			}
			break
		}
	}
	made, err := create(newWindow(rows, agent)...)
	if err != nil {
		return made, err
	}
	commands := []tmux.Command{{"set-option", "-w", "-t", made.Pane, store.WasOption, was}}
	if agent.Window != "" {
		commands = append(commands, tmux.Command{"rename-window", "-t", made.Pane, "--", tmux.Name(agent.Window)})
	}
	return made, made.server.Exec(ctx, commands...)
}

// newWindow returns the start of a command that makes a window in the agent's session, at its old number if that is free.
// A session is named by its id, since tmux would read many a name as something else.
func newWindow(rows []placeRow, agent saved.Agent) tmux.Command {
	session, index := "", strconv.Itoa(agent.WindowIndex)
	for _, row := range rows {
		if row.Session != agent.Session {
			continue
		}
		session = row.SessionID
		if row.Index == agent.WindowIndex {
			index = ""
		}
	}
	if session == "" {
		return tmux.Command{"new-session", "-s", tmux.Name(agent.Session)}
	}
	return tmux.Command{"new-window", "-t", session + ":" + index}
}

// close removes a pane that was made for an agent which is not going to start.
func (p place) close(ctx context.Context) {
	if p.made {
		_ = p.server.Exec(ctx, tmux.Command{"kill-pane", "-t", p.Pane})
	}
}

// resurrected reports whether we run from tmux-resurrect's hook, and the pane is younger than that run.
// An older one is the person's, and may hold half a command.
func resurrected(pane core.Pane) bool {
	shell, _ := proc.Read(pane.PID)
	return slices.ContainsFunc(proc.Ancestors(os.Getppid()), func(above core.Process) bool {
		return strings.Contains(above.Path(), "resurrect") && strings.HasSuffix(above.Path(), "/scripts/restore.sh") && shell.Start >= above.Start
	})
}
