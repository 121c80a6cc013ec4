package stream

import (
	"context"
	"encoding/json"
	"time"

	"tmux-agent-state/core"
	"tmux-agent-state/core/observe/proc"
	"tmux-agent-state/tmux"
)

// Follow returns a server's changes as they are made, and keeps a heartbeat running for that. A Change with no
// pane says to read tmux afresh: it comes first, after a gap, and when a pane has moved or got another name.
// The channel is closed when ctx ends, the server has gone, or no heartbeat can be started.
func Follow(ctx context.Context, server tmux.Server) <-chan core.Change {
	const tries, again = 8, 10 * time.Millisecond
	changes := make(chan core.Change)
	go func() {
		defer close(changes)
		for failures := 0; failures < tries && ctx.Err() == nil && proc.Alive(server.PID); failures++ {
			if Send(server, Call{}) != nil {
				return
			}
			if receive(ctx, server, changes) {
				failures = 0
			}
			time.Sleep(again << failures)
		}
	}()
	return changes
}

// receive passes on what one heartbeat sends, and reports whether that was anything.
func receive(ctx context.Context, server tmux.Server, changes chan<- core.Change) (heard bool) {
	connection, err := dial(server, Call{Kind: Subscribe})
	if err != nil {
		return false
	}
	defer connection.Close()
	defer context.AfterFunc(ctx, func() { _ = connection.Close() })()
	for decoder := json.NewDecoder(connection); ; heard = true {
		var change core.Change
		if decoder.Decode(&change) != nil {
			return heard
		}
		select {
		case changes <- change:
		case <-ctx.Done():
			return true
		}
	}
}
