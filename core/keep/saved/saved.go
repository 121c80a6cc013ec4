// Package saved keeps on disk what it takes to start an agent again. Each agent has a file, so no two servers write the same one.
package saved

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"tmux-agent-state/core"
	"tmux-agent-state/core/observe/proc"
	"tmux-agent-state/tmux"
)

const (
	// keptFor is how long an agent that has ended is kept.
	keptFor = 7 * 24 * time.Hour
	// shutdownTime is how long before its server an agent may end, and still count as lost with it.
	shutdownTime = 30 * time.Second
	// StartLimit is how long a reopened agent may take to start.
	StartLimit = 45 * time.Second
)

// Reason is how an agent has ended.
type Reason string

// The reasons.
const (
	Lost    Reason = "lost"    // with its server
	Crashed Reason = "crashed" // in the middle of a turn
	Closed  Reason = "closed"  // in any other way
)

// Agent is one file. docs/reference/files.md explains each field.
type Agent struct {
	// Key is the file's name.
	Key     string `json:"-"`
	Version int    `json:"version"`

	Agent     string `json:"agent"`
	SessionID string `json:"session_id"`
	Prompted  bool   `json:"prompted"`
	Task      string `json:"task,omitzero"`
	// Transcript is the file that the agent has named for its conversation, if it has.
	Transcript string `json:"transcript,omitzero"`
	Launch

	Session     string `json:"session"`
	Window      string `json:"window,omitzero"`
	WindowID    string `json:"window_id,omitzero"`
	WindowIndex int    `json:"window_index"`
	PaneIndex   int    `json:"pane_index"`
	Label       string `json:"name,omitzero"`
	Muted       bool   `json:"muted,omitzero"`
	Auto        bool   `json:"auto,omitzero"`

	Server  Server         `json:"server"`
	Pane    string         `json:"pane"`
	Process core.ProcessID `json:"process"`

	// Ended is when the agent was found to have gone. Reason stays empty until it is known whether the server follows.
	Ended     core.UnixMicro `json:"ended,omitzero"`
	Reason    Reason         `json:"reason,omitzero"`
	Reopening Reopening      `json:"reopening,omitzero"`
}

// Reopening is set from when restore has a pane for an agent, until the heartbeat finds the agent there.
type Reopening struct {
	Server Server `json:"server"`
	Pane   string `json:"pane"`
	// Process is that of restore, and once Started the agent's.
	Process core.ProcessID `json:"process"`
	Started bool           `json:"started,omitzero"`
	// Refusal is why the agent was not started in the pane.
	Refusal string `json:"refusal,omitzero"`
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

// Identify returns the Server of a running one. For a socket on which none answers, give no pid.
func Identify(server tmux.Server) Server {
	process, _ := proc.Read(server.PID)
	return Server{Socket: server.Socket, Boot: boot(), Process: process.ProcessID}
}

func (s Server) runs(process core.ProcessID) bool {
	_, alive := proc.Reread(process)
	return alive && s.Boot == boot()
}

// Runs reports whether the agent's process is still there, as it may be for a while after its server has gone.
func (a Agent) Runs() bool { return a.Server.runs(a.Process) }

// Reopened reports whether the agent is being started again, or has been.
func (a Agent) Reopened() bool { return a.Reopening.Server.runs(a.Reopening.Process) }

// Name returns what to call the agent.
func (a Agent) Name() string {
	return core.SanitizeLine(cmp.Or(a.Label, a.Window, filepath.Base(a.Dir)))
}

func (a Agent) sameConversation(other Agent) bool {
	return a.SessionID != "" && a.SessionID == other.SessionID && a.Agent == other.Agent
}

func (a Agent) same(other Agent) bool { return a.Key == other.Key || a.sameConversation(other) }

// settled returns the agent with its end filled in, if it has ended. current is the server that answers on some socket.
// One that has been killed can linger for a stuck client, so its process alone does not tell.
func (a Agent) settled(current Server, now core.UnixMicro) Agent {
	replaced := a.Server.Socket == current.Socket && a.Server != current && !a.Runs()
	if a.Reason == "" && (replaced || !a.Server.runs(a.Server.Process)) {
		a.Reason, a.Ended = Lost, cmp.Or(a.Ended, now)
	}
	return a
}

func (a Agent) expired(now core.UnixMicro) bool {
	return a.Reason != "" && now.Time().Sub(a.Ended.Time()) > keptFor && !a.Reopened()
}

// Ended returns the agents that have ended on a server's socket: the lost and crashed ones in the order of their
// windows, and then the closed ones, the latest first. It gives each conversation once, and none that is open on any server.
func Ended(current Server) []Agent {
	now := core.At(time.Now())
	var listed, gone, ended []Agent
	for _, agent := range all() {
		agent = agent.settled(current, now)
		switch {
		case agent.Ended == 0 || agent.Reopened() || agent.Reason == "" && agent.Runs():
			listed = append(listed, agent)
		case agent.Server.Socket == current.Socket && !agent.expired(now):
			agent.Reason = cmp.Or(agent.Reason, Closed)
			gone = append(gone, agent)
		}
	}
	slices.SortStableFunc(gone, func(a, b Agent) int { return cmp.Compare(b.Ended, a.Ended) })
	for _, agent := range append(Due(gone), gone...) {
		if !slices.ContainsFunc(listed, agent.same) {
			listed, ended = append(listed, agent), append(ended, agent)
		}
	}
	due := Due(ended)
	slices.SortStableFunc(due, func(a, b Agent) int {
		return cmp.Or(cmp.Compare(a.Session, b.Session), a.WindowIndex-b.WindowIndex, a.PaneIndex-b.PaneIndex)
	})
	return append(due, slices.DeleteFunc(ended, func(agent Agent) bool { return agent.Reason != Closed })...)
}

// Due returns those of the ended agents that nobody has closed.
func Due(ended []Agent) []Agent {
	return slices.DeleteFunc(slices.Clone(ended), func(agent Agent) bool { return agent.Reason == Closed })
}

// Tidy notes the end of the agents whose server has gone, and forgets those that have been kept long enough.
// It leaves that to a later call if the files are being changed.
func Tidy(current Server) {
	lock, err := tryLock()
	if err != nil {
		return
	}
	defer lock.Close()
	now := core.At(time.Now())
	for _, agent := range all() {
		switch settled := agent.settled(current, now); {
		case settled.expired(now):
			_ = agent.remove()
		case settled.Reason != agent.Reason || agent.Version != version && agent.Reason != "":
			_ = settled.Write() // if the disk is full, every reader comes to the same result
		}
	}
}
