package heartbeat

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"net"
	"os"
	"strconv"
	"sync"
	"time"

	"tmux-agent-state/core/plumbing/rundir"
	"tmux-agent-state/core/plumbing/stream"
	"tmux-agent-state/tmux"
)

var errRunning = errors.New("the server has a heartbeat")

// listener is the heartbeat's end of package stream: the lock that makes it the only one, its socket, and its followers.
type listener struct {
	server tmux.Server
	calls  chan stream.Call

	lock    *os.File
	socket  *net.UnixListener
	files   map[string]os.FileInfo // by path, as they were made
	readers sync.WaitGroup

	followers
}

func newListener(server tmux.Server) *listener {
	return &listener{server: server, calls: make(chan stream.Call, 256)}
}

// listen takes the lock and makes the socket. If another heartbeat answers, that gets the call and the error is errRunning.
func (l *listener) listen(call stream.Call) error {
	const tries, each = 100, 50 * time.Millisecond // the other may be starting, leaving, or making its socket again
	var err error
	for try := 0; l.lock == nil; try++ {
		if stream.Try(l.server, call) {
			return errRunning
		}
		ctx, cancel := context.WithTimeout(context.Background(), each)
		l.lock, err = rundir.Lock(ctx, l.server, stream.LockFile)
		cancel()
		if err != nil && (try == tries || !errors.Is(err, context.DeadlineExceeded)) {
			return err
		}
	}
	_ = l.lock.Truncate(0)
	_, _ = l.lock.WriteString(strconv.Itoa(os.Getpid()))
	path, err := rundir.Path(l.server, stream.SocketFile)
	if err != nil {
		return err
	}
	_ = os.Remove(path) // a killed heartbeat leaves it
	l.socket, err = net.ListenUnix("unix", &net.UnixAddr{Name: path})
	if err != nil {
		return err
	}
	l.socket.SetUnlinkOnClose(false)
	l.files = map[string]os.FileInfo{}
	l.files[path], _ = os.Lstat(path)
	l.files[l.lock.Name()], _ = l.lock.Stat()
	l.readers.Go(l.accept)
	return nil
}

func (l *listener) owns(path string) bool {
	info, _ := os.Lstat(path)
	return os.SameFile(info, l.files[path])
}

// restoreFiles listens anew if a cleaner of temporary files has removed the lock or the socket.
func (l *listener) restoreFiles() error {
	for path := range l.files {
		if !l.owns(path) {
			l.close()
			return l.listen(stream.Call{Kind: stream.Discover})
		}
	}
	return nil
}

// close gives the socket and the lock up. Whoever has connected by then is still heard: see calls.
func (l *listener) close() {
	if l.socket != nil {
		if path := l.socket.Addr().String(); l.owns(path) {
			_ = os.Remove(path)
		}
		_ = l.socket.SetDeadline(time.Now().Add(20 * time.Millisecond))
		l.readers.Wait()
		_ = l.socket.Close()
	}
	_ = l.lock.Close()
	l.socket, l.lock = nil, nil
}

func (l *listener) accept() {
	for {
		connection, err := l.socket.Accept()
		if errors.Is(err, os.ErrDeadlineExceeded) {
			return
		}
		if err != nil { // such as too many open files
			time.Sleep(100 * time.Millisecond)
			continue
		}
		l.readers.Go(func() { l.read(connection) })
	}
}

// read takes a connection's call. It hangs up on one that is too long or too slow.
func (l *listener) read(connection net.Conn) {
	var call stream.Call
	_ = connection.SetReadDeadline(time.Now().Add(2 * time.Second))
	err := json.NewDecoder(io.LimitReader(connection, stream.MaxCall)).Decode(&call)
	if err == nil && call.Kind == stream.Subscribe {
		l.add(connection)
	} else {
		_ = connection.Close()
	}
	if call.Kind != stream.EnsureRunning {
		select {
		case l.calls <- call:
		default: // the heartbeat has calls enough to make it read tmux, where it finds these changes too
		}
	}
}
