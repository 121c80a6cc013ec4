package cli

import "time"

// nextTimeOfDay returns the first moment after now at which the local clock reaches a time such as "07:00".
// If the clock skips that time, it is the moment of the skip. ok is false for any other text.
func nextTimeOfDay(text string, now time.Time) (next time.Time, ok bool) {
	const day = 24 * 60
	wanted, err := time.Parse("15:04", text)
	if err != nil {
		return time.Time{}, false
	}
	next = now.Truncate(time.Minute)
	for {
		_, offsetBefore := next.Zone()
		next = next.Add(time.Minute)
		_, offset := next.Zone()
		skipped := max(0, offset-offsetBefore) / 60
		past := (minuteOfDay(next) - minuteOfDay(wanted) + day) % day
		if past <= skipped {
			return next, true
		}
	}
}

func minuteOfDay(t time.Time) int { return t.Hour()*60 + t.Minute() }
