// Package saved keeps on disk what it takes to start an agent again. Each agent has a file, so no two servers write the same one.
package saved

import (
	"cmp"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"tmux-agent-state/core"
	"tmux-agent-state/core/paths"
	"tmux-agent-state/core/proc"
	"tmux-agent-state/tmux"
)

const (
	version = 1
	// startLimit is how long the shell of a reopened pane may take to start its agent.
	startLimit = 30 * time.Second
)

// Agent is one file. docs/restore.md explains each field.
type Agent struct {
	// Key is the file's name.
	Key     string `json:"-"`
	Version int    `json:"version"`

	Agent     string   `json:"agent"`
	SessionID string   `json:"session_id"`
	Prompted  bool     `json:"prompted"`
	Task      string   `json:"task,omitzero"`
	Dir       string   `json:"directory"`
	Program   string   `json:"program"`
	NodeDir   string   `json:"node_directory,omitzero"`
	Flags     []string `json:"flags,omitzero"`
	Variables []string `json:"variables,omitzero"`

	Session     string `json:"session"`
	Window      string `json:"window,omitzero"`
	WindowIndex int    `json:"window_index"`
	PaneIndex   int    `json:"pane_index"`
	Label       string `json:"name,omitzero"`
	Muted       bool   `json:"muted,omitzero"`
	Auto        bool   `json:"auto,omitzero"`

	Server  Server         `json:"server"`
	Pane    string         `json:"pane"`
	Process core.ProcessID `json:"process"`
	Crashed bool           `json:"crashed,omitzero"`
	// Reopened is set from when restore has made a pane until the agent is seen there. Process is then the pane's.
	Reopened core.UnixMicro `json:"reopened,omitzero"`
}

// Server tells a tmux server from any other, also across a restart of the machine.
type Server struct {
	Socket  string         `json:"socket"`
	Boot    string         `json:"boot,omitzero"`
	Process core.ProcessID `json:"process"`
}

// boot is empty on macOS, where a process's start is a date and does not count from the boot.
var boot = sync.OnceValue(func() string {
	id, _ := os.ReadFile("/proc/sys/kernel/random/boot_id")
	return strings.TrimSpace(string(id))
})

// Identify returns the Server of a running one.
func Identify(server tmux.Server) Server {
	process, _ := proc.Read(server.PID)
	return Server{Socket: server.Socket, Boot: boot(), Process: process.ProcessID}
}

func (s Server) runs(process core.ProcessID) bool {
	_, alive := proc.Reread(process)
	return alive && s.Boot == boot()
}

// Runs reports whether the agent's process is still there, as it may be for a while after its server has gone.
func (a Agent) Runs() bool { return a.Reopened == 0 && a.Server.runs(a.Process) }

// Name returns what to call the agent.
func (a Agent) Name() string {
	return core.SanitizeLine(cmp.Or(a.Label, a.Window, filepath.Base(a.Dir)))
}

func (a Agent) sameConversation(other Agent) bool {
	return a.SessionID != "" && a.SessionID == other.SessionID && a.Agent == other.Agent
}

func (a Agent) ended(kinds core.Registry) bool {
	switch {
	case !a.Server.runs(a.Server.Process):
		return true
	case a.Reopened == 0:
		return a.Crashed
	case !a.Server.runs(a.Process):
		return true
	}
	_, _, found := proc.ReadTree().Find(a.Process.PID, core.Registry{kinds.Find(a.Agent)})
	return !found && !a.Reopened.Within(startLimit, core.At(time.Now()))
}

// Ended returns the agents that were lost or have crashed on a socket, in the order of their windows.
// It gives each conversation once, and none that is open on any server.
func Ended(socket string, kinds core.Registry) (ended []Agent) {
	var listed, gone []Agent
	for _, agent := range all() {
		if !agent.ended(kinds) {
			listed = append(listed, agent)
		} else if agent.Server.Socket == socket {
			gone = append(gone, agent)
		}
	}
	for _, agent := range gone {
		if !slices.ContainsFunc(listed, agent.sameConversation) {
			listed, ended = append(listed, agent), append(ended, agent)
		}
	}
	slices.SortStableFunc(ended, func(a, b Agent) int {
		return cmp.Or(cmp.Compare(a.Session, b.Session), a.WindowIndex-b.WindowIndex, a.PaneIndex-b.PaneIndex)
	})
	return ended
}

// Folder returns where the files are.
func Folder() string { return filepath.Join(paths.State(), "restore") }

// all leaves out the files that it cannot read, and those of another version, so nothing ever changes them.
func all() (agents []Agent) {
	entries, _ := os.ReadDir(Folder())
	for _, entry := range entries {
		if !strings.HasSuffix(entry.Name(), ".json") || !entry.Type().IsRegular() {
			continue
		}
		agent := Agent{Key: entry.Name()}
		text, _ := os.ReadFile(filepath.Join(Folder(), agent.Key))
		if json.Unmarshal(text, &agent) == nil && agent.Version == version {
			agents = append(agents, agent)
		}
	}
	return agents
}

// Write stores the agent. After a power cut the file is the old one or the new one.
func (a Agent) Write() error {
	a.Version = version
	text, err := json.Marshal(a)
	if err = errors.Join(err, os.MkdirAll(Folder(), 0o700)); err != nil {
		return err
	}
	file, err := os.CreateTemp(Folder(), a.Key+".*.new")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	_, err = file.Write(append(text, '\n'))
	if err = errors.Join(err, file.Sync(), file.Close()); err != nil {
		return err
	}
	if err = os.Rename(file.Name(), filepath.Join(Folder(), a.Key)); err != nil {
		return err
	}
	if folder, err := os.Open(Folder()); err == nil {
		_, _ = folder.Sync(), folder.Close() // not every file system can
	}
	return nil
}

// Forget removes the agent's file.
func (a Agent) Forget() error { return os.Remove(filepath.Join(Folder(), a.Key)) }
