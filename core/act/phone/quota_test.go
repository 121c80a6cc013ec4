package phone

import (
	"testing"
	"time"
)

var midnight = time.Date(2026, 3, 1, 0, 0, 0, 0, time.UTC)

// offer tries 300 alerts, a gap apart, and returns how many were sent.
func offer(q *quota, part share, now *time.Time, gap time.Duration) (sent int) {
	for range 300 {
		*now = now.Add(gap)
		if q.allows(part, 0, *now) {
			q.count(*now)
			sent++
		}
	}
	return sent
}

func TestFinishesStopFirstAndDialogsNever(t *testing.T) {
	q, now := &quota{Server: publicServer}, midnight
	var got [4]int
	for i, part := range []share{finishShare, failureShare, dialogShare} {
		got[i] = offer(q, part, &now, time.Minute)
	}
	now = midnight.Add(24 * time.Hour)
	got[3] = offer(q, finishShare, &now, time.Minute)
	if got != [4]int{150, 50, 300, 150} {
		t.Errorf("finishes, failures, dialogs and the next day's finishes: sent %v", got)
	}
}

func TestABurstOfFinishesLeavesRoomForDialogs(t *testing.T) {
	q, now := &quota{Server: publicServer}, midnight
	sent := offer(q, finishShare, &now, 0)
	if sent != 36 {
		t.Errorf("sent %d at once", sent)
	}
	if !q.allows(finishShare, 0, now.Add(publicRefill)) || !q.allows(finishShare, 0, now.Add(-time.Hour)) {
		t.Error("finishes are held after a pause, or after the clock was set back")
	}
}

func TestAnotherServerHasNoLimitUntilItRefuses(t *testing.T) {
	q, now := &quota{Server: "ntfy.example"}, midnight
	sent := offer(q, finishShare, &now, 0)
	if sent != 300 {
		t.Errorf("sent %d", sent)
	}
	q.Refused = now
	if q.allows(failureShare, 0, now) || !q.allows(dialogShare, 0, now) || !q.allows(finishShare, 0, now.Add(backOff)) {
		t.Error("after a 429, only dialogs should be sent for a while")
	}
}
