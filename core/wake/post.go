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
	left       chan struct{}
}

// Take claims the server's post. If another heartbeat holds it, Take passes the reason on and returns nil.
func Take(server tmux.Server, reason Reason) (*Post, error) {
	removeStale(server, 0)
	if err := MakeFolder(server); err != nil {
		return nil, err
	}
	lock, err := os.OpenFile(File(server, "lock"), os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		return nil, err
	}
	if syscall.Flock(int(lock.Fd()), syscall.LOCK_EX|syscall.LOCK_NB) != nil {
		knock(server, reason)
		return nil, lock.Close()
	}
	_ = syscall.Mkfifo(File(server, "fifo"), 0o600) // it is there already, or opening it fails
	// Opened for writing too, it never reads as ended between two callers.
	fifo, err := os.OpenFile(File(server, "fifo"), os.O_RDWR, 0)
	if err != nil {
		return nil, errors.Join(err, lock.Close())
	}
	calls := make(chan Reason)
	post := &Post{Calls: calls, lock: lock, fifo: fifo, left: make(chan struct{})}
	go post.listen(calls)
	return post, nil
}

func (p *Post) listen(calls chan<- Reason) {
	defer close(calls)
	for lines := bufio.NewScanner(p.fifo); lines.Scan() && Reason(lines.Text()) != retire; {
		select {
		case calls <- Reason(lines.Text()):
		case <-p.left:
			return
		}
	}
}

// Leave gives the post up. The lock goes first: whoever then finds no reader can take it.
func (p *Post) Leave() {
	_ = p.lock.Close()
	close(p.left)
	// On macOS closing a FIFO does not end a read of it, and waits for that read: give the reader a last line.
	go func() { _, _ = p.fifo.WriteString("\n") }()
	for range p.Calls {
		continue
	}
	_ = p.fifo.Close()
}
