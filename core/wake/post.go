package wake

import (
	"bufio"
	"errors"
	"os"
	"syscall"

	"tmux-agent-state/tmux"
)

// Post is the heartbeat's end: the lock that makes it the only one, and the calls that reach it.
type Post struct {
	// Calls is closed when the heartbeat is asked to retire.
	Calls      <-chan Reason
	lock, fifo *os.File
}

// Take claims the server's post. If another heartbeat holds it, Take passes the reason on and returns nil.
func Take(server tmux.Server, reason Reason) (*Post, error) {
	lock, err := Open(server, "lock")
	if err != nil {
		return nil, err
	}
	_ = removeStale(server, 0) // what stays does no harm
	if syscall.Flock(int(lock.Fd()), syscall.LOCK_EX|syscall.LOCK_NB) != nil {
		knock(server, reason)
		return nil, lock.Close()
	}
	// A new FIFO, because the last holder may still be reading the old one.
	_ = os.Remove(File(server, "fifo"))
	_ = syscall.Mkfifo(File(server, "fifo"), 0o600) // if this fails, so does opening it
	// Opened for writing too, it never reads as ended between two callers.
	fifo, err := os.OpenFile(File(server, "fifo"), os.O_RDWR, 0)
	if err != nil {
		return nil, errors.Join(err, lock.Close())
	}
	calls := make(chan Reason)
	post := &Post{Calls: calls, lock: lock, fifo: fifo}
	go post.listen(calls)
	return post, nil
}

func (p *Post) listen(calls chan<- Reason) {
	defer close(calls)
	for lines := bufio.NewScanner(p.fifo); lines.Scan() && Reason(lines.Text()) != retire; {
		calls <- Reason(lines.Text())
	}
}

// Leave gives the post up, and returns the calls that were not yet taken.
// The lock goes first: whoever then finds no reader can take it.
func (p *Post) Leave() []Reason {
	_ = p.lock.Close()
	// On macOS closing a FIFO does not end a read of it, so the reader is told to stop.
	go func() { _, _ = p.fifo.WriteString(string(retire) + "\n") }()
	var missed []Reason
	for reason := range p.Calls {
		missed = append(missed, reason)
	}
	_ = p.fifo.Close()
	return missed
}
