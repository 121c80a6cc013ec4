// Package store keeps each pane's record in tmux's options, where it ends with its pane.
package store

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"tmux-agent-state/core"
	"tmux-agent-state/core/observe/proc"
	"tmux-agent-state/tmux"
)

// Current is tmux.Current, with the server's own program filled in.
func Current() (tmux.Server, bool) {
	server, inside := tmux.Current()
	if args := proc.Args(server.PID); len(args) > 0 && strings.HasPrefix(filepath.Base(args[0]), "tmux") {
		server.Program = proc.Executable(server.PID)
	}
	return server, inside
}

// Snapshot is a server at one moment.
type Snapshot struct {
	// Server has the pid as the server itself gives it.
	Server tmux.Server
	Globals
	Panes []core.Pane
	// Viewers are the clients that a person looks at, and Clients those of them whose terminal tmux draws on.
	Viewers, Clients []tmux.Client
	// Env is the server's environment. Only Update reads it.
	Env map[string]string
	// Printed is tmux's whole answer, for the caller's own queries.
	Printed string
	stored  map[string]options // by pane id
}

// Globals is what a server holds besides its panes.
type Globals struct {
	PID    int    `tmux:"pid"`
	Socket string `tmux:"socket_path"`
	// Number is that of the latest change.
	Number int    `tmux:"@agent_changes"`
	Quiet  string `tmux:"@agent_quiet"`
	Ledger string `tmux:"@agent_ledger"`
	// Background is the value of OutsideOption.
	Background string `tmux:"@agent_outside"`
	// HeldNumbers is what Numbers reads.
	HeldNumbers string `tmux:"@agent_held_numbers"`
	tmux.Messenger
	// Announced means that the person has been told of the lost agents.
	Announced bool `tmux:"@agent_lost_told"`
}

type paneRow struct {
	ID          string `tmux:"pane_id"`
	Index       int    `tmux:"pane_index"`
	PID         int    `tmux:"pane_pid"`
	Dead        bool   `tmux:"pane_dead"`
	TTY         string `tmux:"pane_tty"`
	Title       string `tmux:"pane_title"`
	Dir         string `tmux:"pane_current_path"`
	Session     string `tmux:"session_name"`
	WindowID    string `tmux:"window_id"`
	WindowIndex int    `tmux:"window_index"`
	Window      string `tmux:"window_name"`
	AutoRename  bool   `tmux:"automatic-rename"`
	Command     string `tmux:"=80:pane_start_command"`
	Shell       string `tmux:"default-shell"`
	TabState    string `tmux:"@win_agent_state"`
	Auto        bool   `tmux:"@agent_auto"`
	AutoOrder   string `tmux:"@agent_auto_order"`
	AutoState   string `tmux:"@agent_auto_state"`
	Muted       bool   `tmux:"@agent_muted"`
	Label       string `tmux:"@agent_label"`
	Hidden      string `tmux:"@agent_hidden"`
	Alias       string `tmux:"@agent_alias"`
	Held        string `tmux:"@agent_held_name"`
	relayRow
	options
}

// Pane returns the pane with an id.
func (s Snapshot) Pane(id string) (core.Pane, bool) {
	if i := slices.IndexFunc(s.Panes, func(pane core.Pane) bool { return pane.ID == id }); i >= 0 {
		return s.Panes[i], true
	}
	return core.Pane{}, false
}

// AdoptFolders makes this program use the server's config and state folders, whoever has started it.
func (s Snapshot) AdoptFolders() {
	if s.Env["HOME"] != "" {
		for _, name := range []string{"HOME", "XDG_CONFIG_HOME", "XDG_STATE_HOME"} {
			_ = os.Setenv(name, s.Env[name])
		}
	}
}

// Read returns the pane that target names, or with an empty target every pane, once each. It runs more queries in the same step.
func Read(ctx context.Context, server tmux.Server, target string, more ...tmux.Command) (Snapshot, error) {
	printed, err := server.Query(ctx, query(target, more)...)
	return parse(server, printed), unlessEmpty(target, err)
}

func query(target string, more []tmux.Command) []tmux.Command {
	panes := []tmux.Command{{"list-panes", "-a", "-F", tmux.Format[paneRow]()}}
	if target != "" { // display-message falls back to another pane when its target is missing; list-panes fails, or prints nothing
		panes = []tmux.Command{{"list-panes", "-t", target, "-f", "0"}, tmux.Print[paneRow](target)}
	}
	return slices.Concat([]tmux.Command{tmux.Print[Globals](), tmux.ListClients()}, panes, more)
}

// unlessEmpty drops the error of a server that is kept running with no session: it just has no panes.
func unlessEmpty(target string, err error) error {
	if target == "" && errors.Is(err, tmux.ErrNoSession) {
		return nil
	}
	return err
}

func parse(server tmux.Server, printed string) Snapshot {
	s := Snapshot{Globals: tmux.Row[Globals](printed), Env: tmux.Environment(printed), Printed: printed, stored: map[string]options{}}
	// The server's own word for its socket may be a relative path.
	s.Server = tmux.Server{Socket: cmp.Or(server.Socket, s.Socket), PID: s.PID, Program: server.Program}
	clients, numbers := tmux.Rows[tmux.Client](printed), s.Numbers()
	for _, row := range tmux.Rows[paneRow](printed) {
		if _, listed := s.stored[row.ID]; listed { // linked windows and grouped sessions repeat a pane
			continue
		}
		s.stored[row.ID] = row.options
		record := row.record()
		if record.Remote() { // the folder is that of the link
			row.Dir = ""
		}
		s.Panes = append(s.Panes, core.Pane{
			ID: row.ID, Index: row.Index, PID: row.PID, Dead: row.Dead, TTY: row.TTY, Title: row.Title, Dir: row.Dir, Path: row.Path,
			Session: row.Session, WindowID: row.WindowID, WindowIndex: row.WindowIndex, Window: row.Window, TabState: row.TabState,
			Auto: row.Auto, AutoOrder: core.Unpack[core.AutoOrder](row.AutoOrder), AutoState: core.Unpack[core.AutoState](row.AutoState),
			Muted: row.Muted, Label: row.Label, Alias: row.Alias, AutoNamed: row.autoNamed(), Record: record,
			Held:    core.Unpack[core.HeldName](row.Held),
			Number:  numbers[row.ID],
			Hidden:  row.Hidden == strconv.FormatInt(int64(record.Changed), 10),
			Watched: slices.ContainsFunc(clients, func(c tmux.Client) bool { return c.Shows(row.WindowID, row.ID) }),
		})
	}
	s.Viewers = slices.DeleteFunc(clients, func(c tmux.Client) bool { return !c.HasPerson() })
	s.Clients = slices.DeleteFunc(slices.Clone(s.Viewers), tmux.Client.InControlMode)
	return s
}
