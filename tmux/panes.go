package tmux

import (
	"context"
	"slices"
	"strings"

	"tmux-agent-state/core"
)

// Snapshot is a server at one moment.
type Snapshot struct {
	// Server has the socket and pid as the server itself gives them.
	Server Server
	Panes  []core.Pane
	// Clients are those whose terminal tmux draws on. One in control mode would take a bell or a sequence for tmux's own words.
	Clients []Client
	// watchers are the Clients, and those in control mode that a person looks at.
	watchers []Client
	// stored holds each pane's options as they were read, by pane id.
	stored map[string]options
	// tabs holds tabFields, if every pane was read.
	tabs []string
}

// Client is an attached client that a person looks at.
type Client struct {
	Name     string
	PID      int
	TTY      string
	Term     string // its TERM
	TermType string // what the terminal says it is, if it was asked and answered
	focused  bool
	windowID string
	pane     string // the window's active pane
	zoomed   bool
}

// shows reports whether the client is focused and has the pane on its screen.
func (c Client) shows(pane core.Pane) bool {
	return c.focused && c.windowID == pane.WindowID && (!c.zoomed || c.pane == pane.ID)
}

// Pane returns the pane with an id.
func (s Snapshot) Pane(id string) (core.Pane, bool) {
	if i := slices.IndexFunc(s.Panes, func(pane core.Pane) bool { return pane.ID == id }); i >= 0 {
		return s.Panes[i], true
	}
	return core.Pane{}, false
}

// Read returns the pane that target names, or with an empty target every pane, once each.
func (s Server) Read(ctx context.Context, target string) (Snapshot, error) {
	text, err := s.Run(ctx, query(target)...)
	return parse(text), err
}

var (
	serverFields = []string{"version", "pid", "socket_path"}
	clientFields = []string{"client_flags", "client_name", "client_pid", "client_tty", "client_termname", "client_termtype",
		"window_id", "pane_id", "window_zoomed_flag"}
	paneFields = []string{"pane_id", "pane_pid", "pane_dead", "pane_tty", "pane_title", "pane_current_path",
		"session_name", "window_id", "window_index", "window_name", tabOption, mutedOption, labelOption}
)

func query(target string) []Command {
	paneRow := row("pane", slices.Concat(paneFields, optionNames[:])...)
	clients := Command{"list-clients", "-F", row("client", clientFields...)}
	end := Command{"display-message", "-p", row("server", serverFields...) + "\n" + queryEnd}
	if target != "" {
		// display-message falls back to another pane when its target is missing; list-panes fails.
		return []Command{{"list-panes", "-t", target, "-F", rowEnd}, {"display-message", "-p", "-t", target, paneRow}, clients, end}
	}
	return []Command{ifAnySession(Command{"list-panes", "-a", "-F", paneRow}, Command{"display-message", "-p", row("tabs", tabFields()...)}, clients), end}
}

// ifAnySession is for the lists that fail, instead of being empty, on a server that is kept running with no session.
func ifAnySession(commands ...Command) Command {
	return Command{"if-shell", "-F", "#{pane_id}", line(commands...)}
}

func parse(text string) Snapshot {
	if strings.Contains(text, "server"+separator+"3.4"+separator) {
		text = strings.ReplaceAll(text, `\$`, "$") // only this version prints "$x" as "\$x"
	}
	snapshot := Snapshot{stored: map[string]options{}}
	for kind, f := range rows(text) {
		switch {
		case kind == "pane" && len(f) == len(paneFields)+len(optionNames):
			snapshot.addPane(f)
		case kind == "client" && len(f) == len(clientFields):
			snapshot.addClient(f)
		case kind == "tabs" && len(f) == len(tabFields()):
			snapshot.tabs = f
		case kind == "server" && len(f) == len(serverFields):
			snapshot.Server = Server{PID: number(f[1]), Socket: f[2]}
		}
	}
	for i, pane := range snapshot.Panes {
		snapshot.Panes[i].Watched = slices.ContainsFunc(snapshot.watchers, func(c Client) bool { return c.shows(pane) })
	}
	return snapshot
}

func (s *Snapshot) addPane(f []string) {
	if _, listed := s.stored[f[0]]; listed { // linked windows and grouped sessions repeat a pane
		return
	}
	stored := options(f[len(paneFields):])
	s.stored[f[0]] = stored
	s.Panes = append(s.Panes, core.Pane{
		ID: f[0], PID: number(f[1]), Dead: f[2] == "1", TTY: f[3], Title: f[4], Dir: f[5],
		Session: f[6], WindowID: f[7], WindowIndex: number(f[8]), Window: f[9], TabState: f[10],
		Muted: f[11] == "1", Label: f[12], Record: stored.record(),
	})
}

// hasPerson reports whether a client is one that a person looks at. In control mode, iTerm2's has a terminal and a tool's has none.
func hasPerson(flags, tty string) bool { return tty != "" && !strings.Contains(flags, "suspended") }

func inControlMode(flags string) bool { return strings.Contains(flags, "control-mode") }

func (s *Snapshot) addClient(f []string) {
	if !hasPerson(f[0], f[3]) {
		return
	}
	client := Client{
		focused: slices.Contains(strings.Split(f[0], ","), "focused"), Name: f[1], PID: number(f[2]), TTY: f[3], Term: f[4], TermType: f[5],
		windowID: f[6], pane: f[7], zoomed: f[8] == "1",
	}
	if s.watchers = append(s.watchers, client); !inControlMode(f[0]) {
		s.Clients = append(s.Clients, client)
	}
}
