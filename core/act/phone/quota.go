package phone

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"os"
	"path/filepath"
	"time"

	"tmux-agent-state/core/decide/alert"
	"tmux-agent-state/core/plumbing/disk"
	"tmux-agent-state/core/plumbing/paths"
)

// The limits of ntfy.sh for those who do not pay.
const (
	publicServer = "ntfy.sh"
	publicDaily  = 250
	publicBurst  = 60
	publicRefill = 5 * time.Second
)

// backOff is how long only dialogs are sent after a server has answered 429.
const backOff = 10 * time.Minute

// ErrSpared is the result of an alert that was not sent, to leave room for those that matter more.
var ErrSpared = errors.New("its quota is running out, so the rest is kept for dialogs")

// share is the part of a limit, in per cent, that may be in use when an alert is sent.
type share int

const (
	finishShare  share = 60
	failureShare share = 80
	// dialogShare is never held back: only the server knows for sure that nothing is left.
	dialogShare share = 100
)

func shareOf(a alert.Alert) share {
	switch {
	case !a.Kind.Sounds() || a.Event() == alert.Finished:
		return finishShare
	case a.Kind == alert.Reminder || a.Event() == alert.Failed:
		return failureShare
	}
	return dialogShare
}

// Spares reports whether an alert is among the first that a short quota leaves out.
func Spares(a alert.Alert) bool { return shareOf(a) == finishShare }

// quota is what all of the user's tmux servers have sent to one ntfy server.
type quota struct {
	Server string
	// Sent counts the messages of Day, which is a date in UTC.
	Day  string
	Sent int
	// Refilled is when a whole burst will be allowed again.
	Refilled time.Time
	// Refused is when the server last answered 429.
	Refused time.Time
}

func day(now time.Time) string { return now.UTC().Format(time.DateOnly) }

// allows reports whether an alert may be sent. daily is the user's own limit, or 0.
func (q quota) allows(part share, daily int, now time.Time) bool {
	public := q.Server == publicServer
	if daily == 0 && public {
		daily = publicDaily
	}
	burstUsed := int(q.burstLeft(now) / publicRefill)
	switch {
	case part == dialogShare:
		return true
	case !now.Before(q.Refused) && now.Sub(q.Refused) < backOff:
		return false
	case public && 100*burstUsed >= int(part)*publicBurst:
		return false
	}
	return daily == 0 || q.Day != day(now) || 100*q.Sent < int(part)*daily
}

// burstLeft returns how long the burst takes to refill. More than an empty one takes means that the clock was set back.
func (q quota) burstLeft(now time.Time) time.Duration {
	left := q.Refilled.Sub(now)
	if left < 0 || left > (publicBurst+1)*publicRefill {
		return 0
	}
	return left
}

// count notes a message that the server has taken.
func (q *quota) count(now time.Time) {
	if q.Day != day(now) {
		q.Day = day(now)
		q.Sent = 0
	}
	q.Sent++
	q.Refilled = now.Add(min(q.burstLeft(now)+publicRefill, publicBurst*publicRefill))
}

// withQuota lets use read and change a server's quota, under a lock.
// A state folder that cannot be written loses the count, and no alert.
func withQuota(server string, use func(*quota)) {
	_ = os.MkdirAll(paths.State(), 0o700)
	file, err := os.OpenFile(filepath.Join(paths.State(), "ntfy-quota.json"), os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		use(&quota{Server: server})
		return
	}
	defer file.Close()
	_ = disk.Lock(context.Background(), file)
	var kept quota
	text, _ := io.ReadAll(file)
	if json.Unmarshal(text, &kept) != nil || kept.Server != server {
		kept = quota{Server: server}
	}
	use(&kept)
	text, _ = json.Marshal(kept)
	_, _ = file.WriteAt(text, 0)
	_ = file.Truncate(int64(len(text)))
}
