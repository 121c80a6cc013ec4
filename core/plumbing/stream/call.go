// Package stream connects every program to a server's one heartbeat, through a socket that the heartbeat listens on.
// Whoever commits a change passes it on, and the heartbeat sends each follower a snapshot and then all changes.
package stream

import (
	"encoding/json"
	"errors"
	"os"
	"strconv"
	"syscall"
	"time"

	"tmux-agent-state/core"
	"tmux-agent-state/core/observe/proc"
	"tmux-agent-state/core/plumbing/rundir"
	"tmux-agent-state/tmux"
)

// The heartbeat's files. The lock holds its pid.
const (
	SocketFile = "sock"
	LockFile   = "lock"
)

// The limits of one line on the socket, in bytes: of a Call, and of a Message.
const (
	MaxCall    = 1 << 20
	MaxMessage = 16 << 20
)

// FirstCallVariable carries a Call, as JSON, to a heartbeat that is started for it.
const FirstCallVariable = "AGENT_STATE_CALL"

// Kind is why the heartbeat is called.
type Kind string

// The kinds.
const (
	// EnsureRunning only makes sure that there is a heartbeat.
	EnsureRunning Kind = ""
	// Committed passes on Changes.
	Committed Kind = "committed"
	// Reread says that a title, a name or a setting in tmux has changed.
	Reread Kind = "reread"
	// Discover is Reread, and says that there may be a new agent.
	Discover Kind = "discover"
	// Subscribe keeps the connection open for Messages.
	Subscribe Kind = "subscribe"
	// Exit ends the heartbeat.
	Exit Kind = "exit"
)

// Call is the one line of JSON that a caller sends.
type Call struct {
	Kind    Kind          `json:",omitzero"`
	Changes []core.Change `json:",omitzero"`
	// Sounds are the committer's SoundVariables, as NAME=VALUE.
	Sounds []string `json:",omitzero"`
	// Agent is one whose hook could not tell its pane. It is looked for even if the user has turned discovery off.
	Agent string `json:",omitzero"`
	// Outside goes with Discover, and tells of sessions that have no pane.
	Outside *core.OutsideNews `json:",omitzero"`
}

// SoundVariables name the user's own sound files.
var SoundVariables = []string{"AGENT_SOUND_BLOCKED", "AGENT_SOUND_FAILED", "AGENT_SOUND_IDLE"}

// Changed returns the Call that passes on changes which this program has committed.
func Changed(changes []core.Change) Call {
	call := Call{Kind: Committed, Changes: changes}
	for _, name := range SoundVariables {
		if value := os.Getenv(name); value != "" {
			call.Sounds = append(call.Sounds, name+"="+value)
		}
	}
	return call
}

// Send calls the server's heartbeat, or starts one, but never in a sandbox. It does not wait for an answer.
func Send(server tmux.Server, call Call) error {
	if Try(server, call) || !proc.Alive(server.PID) || proc.CutOff(server.PID, server.Socket) {
		return nil
	}
	return start(server, call)
}

// Try calls the server's heartbeat, and reports whether there is one.
func Try(server tmux.Server, call Call) bool {
	connection, err := dial(server, call)
	return err == nil && connection.Close() == nil
}

// Stopped reports whether a signal has suspended the server's heartbeat.
func Stopped(server tmux.Server) (pid int, stopped bool) {
	text, _ := os.ReadFile(rundir.Find(server, LockFile))
	pid, _ = strconv.Atoi(string(text))
	process, _ := proc.Read(pid)
	return pid, process.Stopped && core.Process{Args: proc.Args(pid)}.Program() == "agent-heartbeat"
}

// dial does without package net, because every hook links this.
func dial(server tmux.Server, call Call) (*os.File, error) {
	syscall.ForkLock.RLock()
	fd, err := syscall.Socket(syscall.AF_UNIX, syscall.SOCK_STREAM, 0)
	syscall.CloseOnExec(fd)
	syscall.ForkLock.RUnlock()
	if err != nil {
		return nil, err
	}
	_ = syscall.SetNonblock(fd, true)
	err = syscall.Connect(fd, &syscall.SockaddrUnix{Name: rundir.Find(server, SocketFile)})
	connection := os.NewFile(uintptr(fd), "heartbeat")
	if err == nil {
		_ = connection.SetWriteDeadline(time.Now().Add(time.Second))
		err = call.write(connection)
	}
	if err != nil {
		return nil, errors.Join(err, connection.Close())
	}
	return connection, nil
}

// write sends the call's line. Every tool call's hook sends the empty one, which is not worth setting up an encoder for.
func (c Call) write(connection *os.File) error {
	if c.Kind == EnsureRunning {
		_, err := connection.WriteString("{}\n")
		return err
	}
	return json.NewEncoder(connection).Encode(c)
}
