// Package wake lets any program call a server's one heartbeat, or start it.
//
// The heartbeat holds a lock and reads a FIFO. A caller first writes its news
// to tmux, then to the FIFO, and starts a heartbeat if nobody reads that. To
// leave, the heartbeat lets go of both and then looks once more, so no news is lost.
package wake

import (
	"syscall"

	"tmux-agent-state/core/paths"
	"tmux-agent-state/core/proc"
	"tmux-agent-state/tmux"
)

// Reason is why the heartbeat is called.
type Reason string

// The reasons. Any other is the name of an agent whose hook could not tell its pane: look for it.
const (
	// Exist only makes sure that there is a heartbeat.
	Exist Reason = ""
	// Reported says that a record has changed, which is not urgent.
	Reported Reason = "reported"
	// Look says that a known agent's title has changed.
	Look Reason = "look"
	// Sweep says that anything may have changed, and that there may be a new agent.
	Sweep  Reason = "sweep"
	retire Reason = "retire"
)

// Call wakes the server's heartbeat, starting one if need be. It never blocks.
func Call(server tmux.Server, reason Reason) error {
	if knock(server, reason) || !server.Alive() {
		return nil
	}
	return proc.Detach(server.Environ(), paths.Program("agent-heartbeat"), "--run", string(reason))
}

// Retire asks the server's heartbeat to exit, and reports whether there was one.
func Retire(server tmux.Server) bool { return knock(server, retire) }

// Running reports whether the server has a heartbeat.
func Running(server tmux.Server) bool { return knock(server, Exist) }

func knock(server tmux.Server, reason Reason) bool {
	if _, err := checkFolder(server); err != nil {
		return false
	}
	fd, err := syscall.Open(File(server, "fifo"), syscall.O_WRONLY|syscall.O_NONBLOCK|syscall.O_CLOEXEC|syscall.O_NOFOLLOW, 0)
	if err != nil {
		return false
	}
	defer syscall.Close(fd)
	if reason != Exist {
		_, err = syscall.Write(fd, []byte(reason+"\n"))
	}
	return err == nil || err == syscall.EAGAIN // a full FIFO already holds calls enough
}
