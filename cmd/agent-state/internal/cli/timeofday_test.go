package cli

import (
	"testing"
	"time"
	_ "time/tzdata"
)

func TestTheNextTimeOfDayOnNightsThatSkipOrRepeatAnHour(t *testing.T) {
	for _, c := range []struct{ zone, now, text, want string }{
		{"America/New_York", "2026-06-01T23:00:30-04:00", "07:00", "2026-06-02T07:00:00-04:00"},
		{"America/New_York", "2026-06-01T07:00:00-04:00", "7:00", "2026-06-02T07:00:00-04:00"},
		{"America/New_York", "2026-03-07T23:00:00-05:00", "02:30", "2026-03-08T03:00:00-04:00"},
		{"America/New_York", "2026-03-08T01:45:00-05:00", "02:30", "2026-03-08T03:00:00-04:00"},
		{"America/New_York", "2026-03-08T03:00:00-04:00", "02:30", "2026-03-09T02:30:00-04:00"},
		{"America/New_York", "2026-11-01T00:00:00-04:00", "01:30", "2026-11-01T01:30:00-04:00"},
		{"America/New_York", "2026-11-01T01:45:00-04:00", "01:30", "2026-11-01T01:30:00-05:00"},
		{"America/New_York", "2026-11-01T01:45:00-04:00", "02:00", "2026-11-01T02:00:00-05:00"},
		{"America/Nuuk", "2026-03-28T22:00:00-02:00", "23:30", "2026-03-29T00:00:00-01:00"},
	} {
		zone, err := time.LoadLocation(c.zone)
		if err != nil {
			t.Fatal(err)
		}
		now, _ := time.Parse(time.RFC3339, c.now)
		next, _ := nextTimeOfDay(c.text, now.In(zone))
		if got := next.Format(time.RFC3339); got != c.want {
			t.Errorf("%s after %s: got %s, want %s", c.text, c.now, got, c.want)
		}
	}
}
