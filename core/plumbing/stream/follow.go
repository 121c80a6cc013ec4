package stream

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"iter"
	"strconv"
	"time"

	"tmux-agent-state/core/observe/proc"
	"tmux-agent-state/tmux"
)

// ErrServerEnded is one reason for which Follow ends.
var ErrServerEnded = errors.New("the tmux server has ended")

var (
	errNoHeartbeat = errors.New("the heartbeat does not start; agent-state doctor says why")
	errTooLong     = errors.New("the list of panes is over the limit of " + strconv.Itoa(MaxMessage>>20) + " MiB; close some panes")
	errLeft        = errors.New("the follower wants no more")
)

// Follow yields a server's list: first as it is at some moment after the call, and then after each change, in order.
// It runs no tmux, so it outlasts a server that is stalled. If the heartbeat dies, it starts another, and goes on from
// a snapshot. Its last value is the error that says why it has ended, which may be that of ctx.
func Follow(ctx context.Context, server tmux.Server) iter.Seq2[List, error] {
	return func(yield func(List, error) bool) {
		err := follow(ctx, server, func(list List) bool { return yield(list, nil) })
		if !errors.Is(err, errLeft) {
			yield(List{}, err)
		}
	}
}

func follow(ctx context.Context, server tmux.Server, yield func(List) bool) error {
	const tries, pause = 8, 10 * time.Millisecond
	for failures := 0; ; failures++ {
		switch {
		case ctx.Err() != nil:
			return ctx.Err()
		case !proc.Alive(server.PID):
			return ErrServerEnded
		case failures == tries:
			return errNoHeartbeat
		}
		began := time.Now()
		_ = Send(server, Call{}) // if this fails, so does the subscription
		served, err := subscribe(ctx, server, yield)
		if err != nil {
			return err
		}
		if served || time.Since(began) > time.Second { // a heartbeat has nothing to send while tmux is stalled
			failures = 0
		}
		select {
		case <-ctx.Done():
		case <-time.After(pause << failures):
		}
	}
}

// subscribe yields what one heartbeat sends, and reports whether that was any list. An error means not to try again.
func subscribe(ctx context.Context, server tmux.Server, yield func(List) bool) (served bool, _ error) {
	connection, err := dial(server, Call{Kind: Subscribe})
	if err != nil {
		return false, nil //nolint:nilerr // the heartbeat may still be starting
	}
	defer connection.Close()
	defer context.AfterFunc(ctx, func() { _ = connection.Close() })()
	var merged merger
	lines := bufio.NewScanner(connection)
	lines.Buffer(nil, MaxMessage)
	for lines.Scan() {
		var message Message
		if json.Unmarshal(lines.Bytes(), &message) != nil { // the heartbeat died in the middle of a line
			break
		}
		for _, list := range merged.take(message) {
			if !yield(list) {
				return true, errLeft
			}
		}
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return false, errTooLong
	}
	return merged.started, nil
}
